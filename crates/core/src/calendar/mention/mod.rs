//! The dates that a line of prose gives, such as `2026-05-19`, `Tuesday 19 May` or `tomorrow`.

mod relative;

use std::ops::Range;

use chrono::{Datelike, NaiveDate};

use super::day::Day;

/// In English, German, French, Spanish, Portuguese, Italian and Dutch.
const MONTHS: [&str; 12] = [
    "january jan januar janvier enero janeiro gennaio januari",
    "february feb februar février febrero fevereiro febbraio februari",
    "march mar märz mars marzo março maart",
    "april apr avril abril aprile",
    "may mai mayo maio maggio mei",
    "june jun juni juin junio junho giugno",
    "july jul juli juillet julio julho luglio",
    "august aug août agosto augustus",
    "september sep sept septembre septiembre setembro settembre",
    "october oct oktober octobre octubre outubro ottobre",
    "november nov novembre noviembre novembro",
    "december dec dezember décembre diciembre dezembro dicembre",
];
const WEEKDAYS: [&str; 7] = [
    "monday mon montag lundi lunes segunda lunedì maandag",
    "tuesday tue tues dienstag mardi martes terça martedì dinsdag",
    "wednesday wed mittwoch mercredi miércoles quarta mercoledì woensdag",
    "thursday thu thur thurs donnerstag jeudi jueves quinta giovedì donderdag",
    "friday fri freitag vendredi viernes sexta venerdì vrijdag",
    "saturday sat samstag samedi sábado sabato zaterdag",
    "sunday sun sonntag dimanche domingo domenica zondag",
];
const NUMBERS: [&str; 12] =
    ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"];
const ORDINAL_ENDINGS: &str = "st nd rd th er";

/// A date with no year is taken to lie no further back than this.
const DAYS_BACK: i64 = 90;

#[derive(Debug, PartialEq, Eq)]
pub struct Mention {
    /// Its bytes in the text.
    pub range: Range<usize>,
    pub kind: Kind,
    /// The days that it can mean, the likeliest first. None for a date such as 31 February.
    pub days: Vec<Day>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// It names its month and day beyond doubt.
    Calendar,
    /// Such as `10–14 August`. Its days are its last and its first.
    Span,
    Weekday,
    /// Such as `tomorrow`, `the 19th` or `5/6`.
    Loose,
}

/// The dates in `text`, which was written on the day `written`, in order.
pub fn find(text: &str, written: Day) -> Vec<Mention> {
    let reader = Reader { text, words: words(text), written };
    let mut mentions: Vec<Mention> = Vec::new();
    let mut at = 0;
    while at < reader.words.len() {
        let Some((length, kind, days)) = reader.mention_at(at, mentions.last()) else {
            at += 1;
            continue;
        };
        let range = reader.words[at].range.start..reader.words[at + length - 1].range.end;
        mentions.push(Mention { range, kind, days: days.into_iter().filter_map(Day::new).collect() });
        at += length;
    }
    mentions
}

/// The first day of each month that `text` names.
pub fn months(text: &str, written: Day) -> Vec<Day> {
    let reader = Reader { text, words: words(text), written };
    let firsts = |at: usize| Some(reader.dates(reader.year(at + 1), reader.month(at)?, 1));
    (0..reader.words.len()).filter_map(firsts).flatten().filter_map(Day::new).collect()
}

/// The last calendar date of a commitment. One that comes round every year has none.
pub fn due_date(text: &str, written: Day) -> Option<Day> {
    let recurs = words(text).iter().any(|word| is_among(&word.lowered, "every each yearly annual annually birthday"));
    let has_year = |mention: &Mention| words(&text[mention.range.clone()]).iter().any(|word| word.year().is_some());
    let dates = find(text, written).into_iter().filter(|mention| matches!(mention.kind, Kind::Calendar | Kind::Span));
    dates.filter(|mention| !recurs || has_year(mention)).filter_map(|mention| mention.days.first().copied()).max()
}

/// The number that an English word such as `two` stands for.
pub fn spelled_number(word: &str) -> Option<u32> {
    (1..).zip(NUMBERS).find(|(_, name)| name.eq_ignore_ascii_case(word)).map(|(number, _)| number)
}

/// A run of digits, a run of letters, or one Chinese or Japanese character.
struct Word {
    range: Range<usize>,
    lowered: String,
}

impl Word {
    fn year(&self) -> Option<i32> {
        self.lowered.parse().ok().filter(|year| (1900..2200).contains(year))
    }
}

fn words(text: &str) -> Vec<Word> {
    let mut words: Vec<Word> = Vec::new();
    let mut last = ' ';
    for (start, c) in text.char_indices().filter(|(_, c)| c.is_alphanumeric()) {
        let is_same_kind = c.is_ascii_digit() == last.is_ascii_digit() && c.max(last) < '\u{2000}';
        match words.last_mut().filter(|word| word.range.end == start && is_same_kind) {
            Some(word) => {
                word.range.end += c.len_utf8();
                word.lowered.extend(c.to_lowercase());
            }
            None => words.push(Word { range: start..start + c.len_utf8(), lowered: c.to_lowercase().collect() }),
        }
        last = c;
    }
    words
}

fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

/// How many words it takes, its kind, and what it can mean.
type Found = (usize, Kind, Vec<NaiveDate>);

struct Reader<'a> {
    text: &'a str,
    words: Vec<Word>,
    written: Day,
}

impl Reader<'_> {
    fn mention_at(&self, at: usize, previous: Option<&Mention>) -> Option<Found> {
        let forms = [
            Self::span,
            Self::calendar,
            Self::in_digits,
            Self::weekday_of_month,
            Self::weekday,
            Self::end_of,
            Self::named_day,
            Self::counted,
            Self::ordinal,
        ];
        self.counted_on(at, previous).or_else(|| forms.iter().find_map(|form| form(self, at)))
    }

    /// `10–14 Aug`, `Oct 14-15`
    fn span(&self, at: usize) -> Option<Found> {
        let is_dash = |at: usize| ["-", "–", ".-", ".–"].contains(&self.gap(at));
        if let Some(first) = self.small_number(at)
            && is_dash(at + 1)
            && self.starts_a_word(at)
        {
            let (_, next) = self.day_of_month(at + 1)?;
            let (last, next) = (self.small_number(at + 1)?, next + usize::from(self.is(next, "of de")));
            let month = self.month(next)?;
            if ![" ", ". "].contains(&self.gap(next)) {
                return None;
            }
            return Self::as_span(self.with_year(at, next + 1, month, last), first);
        }
        let month = self.month(at)?;
        if self.gap(at + 1) != " " || !is_dash(at + 2) {
            return None;
        }
        Self::as_span(self.with_year(at, at + 3, month, self.small_number(at + 2)?), self.small_number(at + 1)?)
    }

    fn as_span((length, _, lasts): Found, first: u32) -> Option<Found> {
        let last = *lasts.first().filter(|last| first < last.day())?;
        Some((length, Kind::Span, vec![last, last.with_day(first)?]))
    }

    fn calendar(&self, at: usize) -> Option<Found> {
        let forms = [Self::iso, Self::day_then_month, Self::month_then_day, Self::east_asian];
        forms.iter().find_map(|form| form(self, at))
    }

    fn iso(&self, at: usize) -> Option<Found> {
        let (year, month, day) = (self.year(at)?, self.small_number(at + 1)?, self.small_number(at + 2)?);
        let is_joined = ["-", "/"].contains(&self.gap(at + 1)) && self.gap(at + 1) == self.gap(at + 2);
        is_joined.then(|| (3, Kind::Calendar, self.dates(Some(year), month, day)))
    }

    /// `19 May`, `19th of May 2026`, `19. Mai`
    fn day_then_month(&self, at: usize) -> Option<Found> {
        let (day, mut next) = self.day_of_month(at)?;
        next += usize::from(self.is(next, "of de"));
        let month = self.month(next)?;
        if !self.starts_a_word(at) || !["", ".", "-"].contains(&self.gap(next).trim()) {
            return None;
        }
        Some(self.with_year(at, next + 1, month, day))
    }

    /// `May 19`, `Sept. 3rd, 2026`
    fn month_then_day(&self, at: usize) -> Option<Found> {
        let month = self.month(at)?;
        let (day, next) = self.day_of_month(at + 1)?;
        let goes_on = ["", ":", ".", ","].contains(&self.gap(next)) && next < self.words.len();
        if ![" ", ". "].contains(&self.gap(at + 1)) || goes_on || self.gap(next).starts_with('%') {
            return None;
        }
        Some(self.with_year(at, next, month, day))
    }

    /// `5月19日`, `2026年5月19日`
    fn east_asian(&self, at: usize) -> Option<Found> {
        let year = if self.is(at + 1, "年 년") { self.year(at) } else { None };
        let start = at + if year.is_some() { 2 } else { 0 };
        let (month, day) = (self.small_number(start)?, self.small_number(start + 2)?);
        let is_date = self.is(start + 1, "月 월") && self.is(start + 3, "日 号 일");
        is_date.then(|| (start + 4 - at, Kind::Calendar, self.dates(year, month, day)))
    }

    /// `19.5.`, `19.05.2026`, `5/19`. With slashes, either number can be the month.
    fn in_digits(&self, at: usize) -> Option<Found> {
        let (first, second, gap) = (self.small_number(at)?, self.small_number(at + 1)?, self.gap(at + 1));
        let year = if self.gap(at + 2) == gap { self.year(at + 2) } else { None };
        let mut dates = self.dates(year, second, first);
        match gap {
            "/" => dates.extend(self.dates(year, first, second)),
            "." if year.is_some() || self.word(at + 1).len() == 2 => {}
            "." if self.gap(at + 2).starts_with('.') && self.gap(at + 2) != "." => {}
            _ => return None,
        }
        (self.starts_a_word(at) && !dates.is_empty()).then_some((2 + usize::from(year.is_some()), Kind::Loose, dates))
    }

    fn weekday(&self, at: usize) -> Option<Found> {
        let is_in_characters = |at: usize| self.is(at, "周 週 期");
        let (length, weekday) = match self.word(at) {
            _ if is_in_characters(at) => (2, "一二三四五六日".chars().position(|c| self.word(at + 1).starts_with(c))?),
            word if self.is(at + 1, "曜") => (2, "月火水木金土日".chars().position(|c| word.starts_with(c))?),
            // "sat" and "sun" are words too.
            word if ["sat", "sun", "mon"].contains(&word) && !self.is_capitalised(at) => return None,
            word => (1, WEEKDAYS.iter().position(|names| is_among(word, names))?),
        };
        // In "Tuesday 19 May" it only adds to the date.
        if self.calendar(at + length).is_some() && self.gap(at + length).len() <= 2 {
            return None;
        }
        let today = i64::from(self.written.date().weekday().num_days_from_monday());
        let ahead = (weekday as i64 - today).rem_euclid(7);
        // For some, a Sunday starts the week.
        let is_in_next_week = (weekday as i64) < today && today < 6;
        let before = at.checked_sub(1).map_or("", |before| self.word(before));
        let offsets = match before {
            "last" | "since" => vec![ahead - 7],
            _ if self.is(at + length, "week") => vec![ahead, ahead + 7],
            _ if is_among(before, "next nächsten nächste próximo 下 来")
                || self.is(at + length, "next prochain")
                || (before == "week" && at >= 2 && self.is(at - 2, "next")) =>
            {
                if is_in_next_week {
                    vec![ahead]
                } else {
                    vec![ahead, ahead + 7]
                }
            }
            _ if ahead == 0 => vec![0, 7],
            _ if is_among(before, "by due before bis avant") => vec![ahead],
            _ => vec![ahead, ahead - 7],
        };
        Some((length, Kind::Weekday, offsets.into_iter().filter_map(|days| self.after(days)).collect()))
    }

    fn with_year(&self, at: usize, next: usize, month: u32, day: u32) -> Found {
        let year_at = next + usize::from(self.is(next, "de"));
        let year = if [" ", ", ", "-"].contains(&self.gap(year_at)) { self.year(year_at) } else { None };
        (if year.is_some() { year_at + 1 } else { next } - at, Kind::Calendar, self.dates(year, month, day))
    }

    /// Without a year: the first that is not long past, and the nearest.
    fn dates(&self, year: Option<i32>, month: u32, day: u32) -> Vec<NaiveDate> {
        if let Some(year) = year {
            return Vec::from_iter(NaiveDate::from_ymd_opt(year, month, day));
        }
        let today = self.written.date();
        let each_year =
            (today.year() - 1..=today.year() + 1).filter_map(|year| NaiveDate::from_ymd_opt(year, month, day));
        let coming = each_year.clone().find(|date| (today - *date).num_days() <= DAYS_BACK);
        let nearest = each_year.min_by_key(|date| (today - *date).abs()).filter(|date| Some(*date) != coming);
        coming.into_iter().chain(nearest).collect()
    }

    /// The day, and the word after it and its ending.
    fn day_of_month(&self, at: usize) -> Option<(u32, usize)> {
        let day = self.small_number(at).filter(|day| (1..=31).contains(day))?;
        Some((day, at + 1 + usize::from(self.gap(at + 1).is_empty() && self.is(at + 1, ORDINAL_ENDINGS))))
    }

    fn month(&self, at: usize) -> Option<u32> {
        // "2 may fail" is no date, but "by 2 may." is.
        let ends_clause = at + 1 >= self.words.len() || self.gap(at + 1) != " ";
        let is_verb =
            self.is(at, "may") && !self.is_capitalised(at) && !ends_clause && self.small_number(at + 1).is_none();
        (1..).zip(MONTHS).find(|(_, names)| self.is(at, names) && !is_verb).map(|(month, _)| month)
    }

    fn after(&self, days: i64) -> Option<NaiveDate> {
        self.written.offset(days).map(Day::date)
    }

    fn small_number(&self, at: usize) -> Option<u32> {
        Some(self.word(at)).filter(|digits| digits.len() <= 2)?.parse().ok()
    }

    fn year(&self, at: usize) -> Option<i32> {
        self.words.get(at)?.year()
    }

    /// Whether it is not the end of something else, such as `v2`, `#7` or `10:30`.
    fn starts_a_word(&self, at: usize) -> bool {
        let gap = self.gap(at);
        let follows_east_asian = at > 0 && self.word(at - 1) >= "\u{2000}";
        !gap.ends_with('#') && (at == 0 || follows_east_asian || !["", ".", ":", "/"].contains(&gap))
    }

    fn is_capitalised(&self, at: usize) -> bool {
        self.words.get(at).is_some_and(|word| self.text[word.range.clone()].starts_with(char::is_uppercase))
    }

    fn is(&self, at: usize, list: &str) -> bool {
        is_among(self.word(at), list)
    }

    /// Empty past the end.
    fn word(&self, at: usize) -> &str {
        self.words.get(at).map_or("", |word| &word.lowered)
    }

    /// What stands between this word and the one before it.
    fn gap(&self, at: usize) -> &str {
        let end = self.words.get(at).map_or(self.text.len(), |word| word.range.start);
        let start = at.checked_sub(1).map_or(0, |before| self.words.get(before).map_or(end, |word| word.range.end));
        &self.text[start..end]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn monday() -> Day {
        Day::from_iso("2026-05-04").unwrap()
    }

    #[test]
    fn what_a_line_can_mean() {
        for (text, expected) in [
            ("due Tuesday 19 May", "2026-05-19"),
            ("by May 19th, 2027 or the 3rd of June", "2027-05-19 2026-06-03"),
            ("bis 19. Mai, el 2 de junio de 2026, 5月21日に", "2026-05-19 2026-06-02 2026-05-21"),
            ("am 19.5. und 20.05.2026", "2026-05-19 2026-05-20"),
            ("5/19 or 6/7", "2026-05-19 2026-07-06 2026-06-07"),
            ("19 January", "2027-01-19 2026-01-19"),
            ("by Friday; last Friday; next Friday", "2026-05-08 2026-05-01 2026-05-08 2026-05-15"),
            ("tomorrow, in two weeks, 3 days ago", "2026-05-05 2026-05-18 2026-05-01"),
            ("end of the month, end of June, the 2nd", "2026-05-31 2026-06-30 2026-06-02 2026-05-02"),
            ("off 10–14 Aug and Oct 14-15", "2026-08-14 2026-08-10 2026-10-15 2026-10-14"),
            ("12 May, and a week after that; after 72h", "2026-05-12 2026-05-19 2026-05-07"),
            ("end of next week; last day of August", "2026-05-15 2026-05-17 2026-08-31"),
            ("pasado mañana, après-demain, 明後日, vorgestern", "2026-05-06 2026-05-06 2026-05-06 2026-05-02"),
            ("end of the year, EOQ, end of Q3, month-end", "2026-12-31 2026-06-30 2026-09-30 2026-05-31"),
            ("今月末まで、来月末、fim do mês, fin du mois prochain", "2026-05-31 2026-06-30 2026-05-31 2026-06-30"),
            ("in zwei Wochen, dans 3 jours, 3日後, in a month", "2026-05-18 2026-05-07 2026-05-07 2026-06-04"),
            ("within 5 business days; in a fortnight; net 30", "2026-05-11 2026-05-18 2026-06-03"),
            ("two weeks before 19 June", "2026-06-05 2026-06-19"),
            ("first Monday in June, last Friday of the month", "2026-06-01 2026-05-29"),
            ("this weekend; before Halloween", "2026-05-09 2026-05-10 2026-10-31"),
            ("bis zum 15.", "2026-05-15 2026-04-15"),
            ("7月末; last weekend", "2026-07-31 2026-05-02 2026-05-03"),
            ("the end is near; a year of work; net 3; the final week; el 10 %; I am 3 days behind; 先月末", ""),
            ("her last day June 19", "2026-06-19"),
            ("2 may fail; v1.2.3 took 1.5 h for 30 days; sat down; #7 June; 2026-02-31", ""),
        ] {
            let days = find(text, monday()).into_iter().flat_map(|mention| mention.days);
            assert_eq!(Vec::from_iter(days.map(|day| day.to_string())).join(" "), expected, "{text}");
        }
    }

    #[test]
    fn next_tuesday_has_one_meaning_once_this_weeks_has_passed() {
        let thursday = monday().offset(3).unwrap();
        assert_eq!(find("next Tuesday", thursday)[0].days, [thursday.offset(5).unwrap()]);
    }

    #[test]
    fn a_commitment_is_due_on_its_last_calendar_date() {
        let due = |text| due_date(text, monday()).map(|day| day.to_string());
        assert_eq!(due("From 2026-05-01 to 3 June, not Friday").as_deref(), Some("2026-06-03"));
        assert_eq!([due("Renew every 1 May"), due("Standup on Friday"), due("Finish 3/4 of it")], [None, None, None]);
    }
}
