//! Valve's KeyValues text, as far as gameinfo.txt needs it: order and repeated keys are kept.

use crate::base::{Error, Result};
use crate::game::search::Host;

enum Token<'a> {
    Text(&'a str),
    Open,
    Close,
    Condition(&'a str),
}

/// The next token and what follows it.
fn token(mut text: &str) -> Option<(Token<'_>, &str)> {
    text = text.trim_start_matches('\u{FEFF}').trim_start();
    while text.starts_with("//") {
        text = text.split_once('\n')?.1.trim_start();
    }
    Some(match text.chars().next()? {
        '{' => (Token::Open, &text[1..]),
        '}' => (Token::Close, &text[1..]),
        '"' => text[1..].split_once('"').map(|(quoted, rest)| (Token::Text(quoted), rest))?,
        _ => {
            let end = text.find(|c: char| c.is_whitespace() || "\"{}".contains(c));
            let (word, rest) = text.split_at(end.unwrap_or(text.len()));
            let condition = word.strip_prefix('[').and_then(|word| word.strip_suffix(']'));
            (condition.map_or(Token::Text(word), Token::Condition), rest)
        }
    })
}

/// Whether a condition such as `$WINDOWS||$OSX` holds. `$WIN32` means any PC.
fn holds(condition: &str, host: Host) -> bool {
    let is_set = |name: &str| match name.trim_start_matches('$').to_ascii_uppercase().as_str() {
        "WIN32" => true,
        "WINDOWS" => host == Host::Windows,
        "OSX" => host == Host::MacOs,
        "LINUX" => host == Host::Linux,
        "POSIX" => host != Host::Windows,
        _ => false,
    };
    let is_met = |term: &str| term.strip_prefix('!').map_or(is_set(term), |name| !is_set(name));
    condition.split("||").any(|all| all.split("&&").all(is_met))
}

/// The keys and values in the first block at `path` below the outermost one, whatever its name.
pub(super) fn pairs_at<'a>(
    mut text: &'a str,
    path: &[&str],
    host: Host,
) -> Result<Vec<(&'a str, &'a str)>> {
    let (mut blocks, mut key, mut pairs) = (Vec::<&str>::new(), None, Vec::new());
    // A condition stands between a key and its value, or after the value.
    let (mut is_wanted, mut follows_pair) = (true, false);
    while let Some((next, rest)) = token(text) {
        text = rest;
        let is_inside = blocks.len() == path.len() + 1
            && blocks[1..].iter().zip(path).all(|(block, step)| block.eq_ignore_ascii_case(step));
        let count = pairs.len();
        match next {
            Token::Text(word) => match key.take() {
                None => (key, is_wanted) = (Some(word), true),
                Some(key) if is_inside && is_wanted => pairs.push((key, word)),
                Some(_) => {}
            },
            Token::Condition(condition) if holds(condition, host) => {}
            Token::Condition(_) if follows_pair => _ = pairs.pop(),
            Token::Condition(_) => is_wanted = false,
            Token::Open => blocks.push(key.take().filter(|_| is_wanted).unwrap_or_default()),
            Token::Close if is_inside => return Ok(pairs),
            Token::Close => (key, _) = (None, blocks.pop()),
        }
        follows_pair = pairs.len() > count;
    }
    Err(Error::damaged(format!("there is no complete {} block", path.join(" > ")))
        .advise("check that braces and double quotes come in pairs"))
}
