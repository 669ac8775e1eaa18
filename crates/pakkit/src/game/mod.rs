//! A game as its engine sees it.
