//! Piskvork's and Gomocup's `.psq`: a header with the size, a line `x,y,ms` for each move, and
//! perhaps a footer. The footer's names are ignored, since their order does not say who began.

use super::{SavedGame, free_rules, is_standard};
use crate::base::error::{Error, Result, quoted};
use crate::board::Rules;
use crate::files::decoder::Line;
use crate::files::lines::{Lines, is_blank, split_at_gaps};

const SIGNATURE: &str = "piskvorky";

/// The rows and columns in a header such as `Piskvorky 20x15, 11:11, 0`, whose width comes first.
/// The word alone is no header, since it is the game's name in Czech and may be a title.
pub fn header_size(line: &str) -> Option<(usize, usize)> {
    let [word, size, levels] = split_at_gaps(line).take(3).collect::<Vec<_>>().try_into().ok()?;
    let (width, height) = size.split_once(['x', 'X'])?;
    let is_header = word.eq_ignore_ascii_case(SIGNATURE) && levels.contains(':');
    height.parse().ok().zip(width.parse().ok()).filter(|_| is_header)
}

/// Reads the games in `lines`, of which the first is a header. Files that were joined hold several.
pub fn read(lines: &mut Lines, wanted: Option<Rules>) -> Result<Vec<SavedGame>> {
    let all = lines.by_ref().collect::<Result<Vec<Line>>>()?;
    let (mut games, mut footer) = (Vec::<SavedGame>::new(), None::<&Line>);
    for (at, line) in all.iter().enumerate() {
        let here = |error: Error| error.within(lines.place(line.number));
        if let Some((rows, columns)) = header_size(&line.text) {
            let mut own = all[at + 1..].iter().take_while(|own| header_size(&own.text).is_none());
            let is_exact = own.any(|own| league(&own.text).is_some_and(is_standard));
            let rules = free_rules(rows, columns, is_exact, wanted).map_err(here)?;
            games.push(SavedGame::new(rules, line.number));
            footer = None;
            continue;
        }
        let Some(saved) = games.last_mut().filter(|_| !is_blank(&line.text)) else { continue };
        match (coordinates(&line.text), footer) {
            (Some((x, y)), None) => {
                saved.play(x.wrapping_sub(1), y.wrapping_sub(1)).map_err(here)?;
            }
            (Some(_), Some(Line { number, text })) => {
                return Err(Error::input(format!("{} is not a move", quoted(text.trim())))
                    .fix("write `x,y,ms`, counted from 1 at the top left")
                    .within(lines.place(*number)));
            }
            (None, _) => footer = footer.or(Some(line)),
        }
    }
    Ok(games)
}

/// The league in the last line of Gomocup's footer, such as `1,Standard2`.
fn league(line: &str) -> Option<&str> {
    let mut words = split_at_gaps(line);
    words.next()?.parse::<u8>().ok().and(words.next())
}

fn coordinates(line: &str) -> Option<(usize, usize)> {
    let mut numbers = split_at_gaps(line).map(|word| word.parse().ok());
    numbers.next()?.zip(numbers.next()?)
}
