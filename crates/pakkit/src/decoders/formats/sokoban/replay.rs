//! Playing moves on a board.

use super::{Board, MoveList};

/// A position in play.
pub(crate) struct Game<'a> {
    board: &'a Board,
    player: usize,
    has_box: Vec<bool>,
    misplaced_boxes: usize,
}

impl<'a> Game<'a> {
    /// The starting position, if the board has exactly one player.
    pub fn new(board: &'a Board) -> Option<Self> {
        let player = board.players().next().filter(|_| board.players().count() == 1)?;
        let mut has_box = vec![false; board.area()];
        board.boxes().for_each(|square| has_box[square] = true);
        let misplaced_boxes = board.boxes().filter(|&square| !board.is_goal(square)).count();
        Some(Self { board, player, has_box, misplaced_boxes })
    }

    /// The square that the player is on.
    pub fn player(&self) -> usize {
        self.player
    }

    /// Makes one of the moves `lurd`, and gives the square that it pushed a box to, if any.
    ///
    /// Letter case is not trusted, since some programs write pushes in lower case too.
    pub fn step(&mut self, direction: char) -> Result<Option<usize>, &'static str> {
        let (board, direction) = (self.board, direction.to_ascii_lowercase());
        let beyond = |from| board.neighbour(from, direction).filter(|&to| !board.is_wall(to));
        let next = beyond(self.player).ok_or("walks into a wall")?;
        let mut pushed_to = None;
        if self.has_box[next] {
            let target = beyond(next).ok_or("pushes a box into a wall")?;
            if self.has_box[target] {
                return Err("pushes a box into another");
            }
            self.has_box.swap(next, target);
            self.misplaced_boxes += usize::from(board.is_goal(next));
            self.misplaced_boxes -= usize::from(board.is_goal(target));
            pushed_to = Some(target);
        }
        self.player = next;
        Ok(pushed_to)
    }
}

/// How a replay ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Outcome {
    /// Every move is legal, and every box ends on a goal.
    Solved,
    /// Every move is legal, but the level is not solved, as described.
    Unfinished(String),
    /// A move is impossible, as described.
    Illegal(String),
    /// The list cannot be judged, for this reason.
    NotReplayed(&'static str),
}

/// What a move list is meant to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// It solves the level, or its title says that it does.
    Solution,
    /// Its title or a mark for the current position says that it is a game in progress.
    SavedGame,
    /// It does not solve the level, and nothing says whether it should.
    Unstated,
}

/// What playing a move list showed.
#[derive(Clone, Debug)]
pub(crate) struct Replay {
    /// One letter for each move. As far as the replay got, pushes and only they are capitals.
    pub steps: String,
    /// How it ended.
    pub outcome: Outcome,
    /// What the list is meant to be.
    pub role: Role,
}

impl Replay {
    /// How many of the steps push a box.
    pub fn pushes(&self) -> usize {
        self.steps.bytes().filter(u8::is_ascii_uppercase).count()
    }
}

impl MoveList {
    /// Plays the list on `board`.
    pub fn replay(&self, board: &Board) -> Replay {
        let mut steps: Vec<u8> = self.moves.bytes().filter(u8::is_ascii_alphabetic).collect();
        let outcome = match Game::new(board) {
            _ if self.moves.contains(['[', '<']) => Outcome::NotReplayed("it is played in reverse"),
            Some(game) if !self.moves.contains('{') => play(game, &mut steps),
            _ => Outcome::NotReplayed("it is not for exactly one player"),
        };
        let role = match role_in(&self.label.title) {
            _ if outcome == Outcome::Solved => Role::Solution,
            _ if self.moves.contains(['[', '<']) => Role::SavedGame,
            Role::Unstated if self.moves.contains('*') => Role::SavedGame,
            role => role,
        };
        Replay { steps: steps.into_iter().map(char::from).collect(), outcome, role }
    }
}

/// What a title customarily says about the moves below it.
pub(crate) fn role_in(title: &str) -> Role {
    let title = title.to_ascii_lowercase();
    if title.contains("solution") {
        Role::Solution
    } else if title.contains("save") || title.contains("snapshot") {
        Role::SavedGame
    } else {
        Role::Unstated
    }
}

fn play(mut game: Game, steps: &mut [u8]) -> Outcome {
    let mut solved_after = None;
    for (step, number) in steps.iter_mut().zip(1..) {
        match game.step(char::from(*step)) {
            Ok(Some(_)) => step.make_ascii_uppercase(),
            Ok(None) => step.make_ascii_lowercase(),
            Err(fault) => {
                let (step, place) = (char::from(*step), game.board.place(game.player));
                return Outcome::Illegal(format!("move {number} ({step}) {fault} from {place}"));
            }
        }
        if game.misplaced_boxes == 0 && step.is_ascii_uppercase() {
            solved_after.get_or_insert(number);
        }
    }
    match (game.misplaced_boxes, solved_after) {
        (0, _) => Outcome::Solved,
        (_, Some(number)) => Outcome::Unfinished(format!(
            "the level is solved after move {number}, but later moves undo that"
        )),
        (1, None) => Outcome::Unfinished("the moves end with 1 box off the goals".into()),
        (left, None) => {
            Outcome::Unfinished(format!("the moves end with {left} boxes off the goals"))
        }
    }
}
