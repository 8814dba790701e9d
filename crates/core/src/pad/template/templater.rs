//! Templater's `<% commands %>`. They are JavaScript, of which we only recognise the calls that ask for a date or the title.

use super::value::{Output, Piece, Shift, Value};

const TITLE: &str = "tp.file.title";
const ISO_DATE: &str = "YYYY-MM-DD";

/// The pieces of `text`. What lies between its commands goes to `parse_text`.
pub fn parse(text: &str, parse_text: fn(&str) -> Vec<Piece>) -> Vec<Piece> {
    let mut pieces = Vec::new();
    // How many braces the scripts have left open, and the piece after the script that opened the first.
    let (mut depth, mut conditional_from) = (0_usize, 0);
    let (mut rest, mut starts_line) = (text, true);
    while let Some((before, inside, after)) = next_command(rest) {
        starts_line = if before.is_empty() { starts_line } else { before.ends_with('\n') };
        pieces.extend(parse_text(match inside.chars().next() {
            Some('_') => before.trim_end(),
            Some('-') => before.strip_suffix('\n').unwrap_or(before),
            _ => before,
        }));
        let code = inside.trim_start_matches(['_', '-']).trim_end_matches(['_', '-']).trim();
        let command = command(code, inside);
        // A line that held only a script goes with it, so that frontmatter after one is still first.
        let empties_line = starts_line && !matches!(command, Piece::Value(_));
        rest = match inside.chars().next_back() {
            Some('_') => after.trim_start(),
            last if last == Some('-') || empties_line => after.strip_prefix('\n').unwrap_or(after),
            _ => after,
        };
        starts_line = empties_line;

        let was_open = depth > 0;
        if code.starts_with('*') {
            depth = (depth + code.matches('{').count()).saturating_sub(code.matches('}').count());
        }
        if was_open && depth == 0 {
            let conditional = pieces.split_off(conditional_from);
            pieces.push(Piece::Conditional(conditional));
        }
        pieces.push(command);
        if !was_open {
            conditional_from = pieces.len();
        }
    }
    if !rest.is_empty() {
        pieces.extend(parse_text(rest));
    }
    pieces
}

fn next_command(text: &str) -> Option<(&str, &str, &str)> {
    let (before, rest) = text.split_once("<%")?;
    let (inside, after) = rest.split_once("%>")?;
    Some((before, inside, after))
}

fn command(code: &str, inside: &str) -> Piece {
    let code = code.trim_end_matches(';');
    if code.starts_with("tp.file.cursor(") {
        return Piece::Text(String::new());
    }
    if let Some(value) = value(code) {
        return Piece::Value(value);
    }
    let output = match code {
        _ if code.contains("tp.web.daily_quote(") => Output::Quote,
        _ if code.contains("tp.system.") || (code.starts_with('*') && !code.contains("tR")) => Output::NoneOfItsOwn,
        _ => Output::Unknown,
    };
    Piece::Code { source: ["<%", inside, "%>"].concat(), output }
}

/// "Now" is taken as the note's own day, which is what a daily template means by it.
fn value(code: &str) -> Option<Value> {
    if code == TITLE {
        return Some(Value::Title);
    }
    let (name, arguments, rest) = call(code)?;
    let format = |default| arguments.first().map_or(Some(default), |format| quoted(format));
    let is_of_this_day = |position: usize| arguments.get(position).is_none_or(|reference| *reference == TITLE);
    match name {
        "moment" | "window.moment" if is_of_this_day(0) => moment_chain(rest),
        _ if !rest.is_empty() => None,
        "tp.date.now" if is_of_this_day(2) => {
            let shift = arguments.get(1).map_or(Some(Shift::days(0)), |offset| shift(offset))?;
            Value::formatted(vec![shift], format(ISO_DATE)?)
        }
        "tp.date.yesterday" => Value::formatted(vec![Shift::days(-1)], format(ISO_DATE)?),
        "tp.date.tomorrow" => Value::formatted(vec![Shift::days(1)], format(ISO_DATE)?),
        "tp.file.creation_date" | "tp.file.last_modified_date" => {
            Value::formatted(Vec::new(), format("YYYY-MM-DD HH:mm")?)
        }
        _ => None,
    }
}

/// A number of days, or a duration of one unit such as `"P-1M"`.
fn shift(offset: &str) -> Option<Shift> {
    match quoted(offset) {
        Some(duration) => Shift::parse(duration.strip_prefix('P')?),
        None => offset.parse().ok().map(Shift::days),
    }
}

/// `.subtract(1, "d").format("YYYY-MM-DD")`.
fn moment_chain(mut rest: &str) -> Option<Value> {
    let mut shifts = Vec::new();
    loop {
        let (name, arguments, after) = call(rest)?;
        match (name, arguments.as_slice()) {
            (".add", [count, unit]) => shifts.push(Shift::new(count.parse().ok()?, quoted(unit)?)?),
            (".subtract", [count, unit]) => {
                shifts.push(Shift::new(count.parse::<i32>().ok()?.checked_neg()?, quoted(unit)?)?)
            }
            (".format", [format]) if after.is_empty() => return Value::formatted(shifts, quoted(format)?),
            _ => return None,
        }
        rest = after;
    }
}

/// `name(a, "b")…` as the name, the arguments and what follows. No argument may hold another call.
fn call(code: &str) -> Option<(&str, Vec<&str>, &str)> {
    let (name, inside) = code.split_once('(')?;
    let (mut arguments, mut start, mut quote) = (Vec::new(), 0, None);
    for (offset, c) in inside.char_indices() {
        match (quote, c) {
            (Some(open), _) if c == open => quote = None,
            (Some(_), _) => {}
            (None, '"' | '\'' | '`') => quote = Some(c),
            (None, '(') => return None,
            (None, ',' | ')') => {
                arguments.extend(Some(inside[start..offset].trim()).filter(|argument| !argument.is_empty()));
                start = offset + 1;
                if c == ')' {
                    return Some((name.trim(), arguments, &inside[start..]));
                }
            }
            (None, _) => {}
        }
    }
    None
}

/// The text of a string that is only text.
fn quoted(argument: &str) -> Option<&str> {
    let quote = argument.chars().next().filter(|c| "\"'`".contains(*c))?;
    let text = argument[1..].strip_suffix(quote)?;
    (!text.contains([quote, '\\']) && !text.contains("${")).then_some(text)
}
