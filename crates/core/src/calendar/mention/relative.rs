//! Dates that are counted from the day of writing, such as `tomorrow`, `in two weeks` or `the end of the year`.

use chrono::{Datelike, Months, NaiveDate, Weekday};

use super::{Found, Kind, Mention, Reader, WEEKDAYS, is_among, spelled_number};
use crate::calendar::day::Day;

// In these lists a comma ends a phrase, and each Chinese or Japanese character is a word.
const NEAR_DAYS: [(&str, i64); 4] = [
    (
        "day after tomorrow, übermorgen, après demain, pasado mañana, depois de amanhã, dopodomani, overmorgen, 明 後 日, 后 天",
        2,
    ),
    ("day before yesterday, vorgestern, avant hier, anteayer, anteontem, altro ieri, eergisteren, 一 昨 日, 前 天", -2),
    ("tomorrow, tmrw, tmr, morgen, demain, mañana, amanhã, domani, 明 日, 明 天", 1),
    ("yesterday, gestern, hier, ayer, ontem, ieri, gisteren, 昨 日, 昨 天", -1),
];
/// Each with its month and day.
const NAMED_DAYS: [(&str, u32, u32); 5] = [
    ("halloween", 10, 31),
    ("christmas eve, heiligabend", 12, 24),
    ("christmas, xmas, weihnachten, noël, navidad", 12, 25),
    ("new year s eve, silvester", 12, 31),
    ("new year s day, neujahr", 1, 1),
];

const UNITS: [(&str, Unit); 7] = [
    ("business day, business days, working day, working days, workdays, werktagen, jours ouvrés", Unit::WorkingDay),
    ("day, days, tag, tagen, jour, jours, día, días, dia, dias, giorno, giorni, dag, dagen, 日, 天", Unit::Days(1)),
    (
        "week, weeks, woche, wochen, semaine, semaines, semana, semanas, settimana, settimane, weken, 週 間, 周",
        Unit::Days(7),
    ),
    ("fortnight", Unit::Days(14)),
    ("month, months, monat, monats, monaten, mois, mes, meses, mês, mese, mesi, maand, maanden", Unit::Months(1)),
    ("quarter, quartal, quartals, trimestre, kwartaal", Unit::Months(3)),
    ("year, years, jahr, jahres, année, año, ano, anno, jaar", Unit::Months(12)),
];
/// From one, where English is not enough.
const SMALL_NUMBERS: [&str; 4] = [
    "a einer einem un une una um uma een",
    "zwei deux dos dois duas due twee",
    "drei trois tres três tre drie",
    "vier quatre cuatro quatro quattro",
];
const BEFORE_AHEAD: &str = "in within after another innerhalb binnen dans sous ici en de em daqui tra fra entro over";
const AFTER_AHEAD: &str = "from left 後 后 以";

const END: &str = "last day, end, ende, fin, final de, final del, final do, final da, finales, fim, fine, eind, einde";
const LINKING: &str = "of the this de des der du del do da d la l este deste dieses dieser van het deze";
const NEXT: &str = "next nächster nächsten próximo próxima prochain prochaine prossimo volgende";
/// The end of a stretch as one expression, and whether it is that of the next such stretch.
const ENDS: [(&str, Unit, bool); 5] = [
    ("eow, 今 週 中", Unit::Days(7), false),
    ("来 月 末, 下 月 底, 下 个 月 底", Unit::Months(1), true),
    ("eom, month end, monatsende, 月 末, 月 底, 今 月 中", Unit::Months(1), false),
    ("eoq, quarter end, quartalsende", Unit::Months(3), false),
    ("eoy, year end, jahresende, 年 末, 年 底, 年 内", Unit::Months(12), false),
];
const PLACES: [&str; 4] = ["first", "second", "third", "fourth"];

#[derive(Clone, Copy)]
enum Unit {
    Days(i64),
    WorkingDay,
    Months(u32),
}

impl Unit {
    fn added(self, count: i64, from: NaiveDate) -> Option<NaiveDate> {
        match self {
            Self::Days(days) => Day::new(from)?.offset(count * days).map(Day::date),
            Self::WorkingDay => {
                let days = (1..).map_while(|days| Self::Days(count.signum()).added(days, from));
                let mut working = days.filter(|day| !matches!(day.weekday(), Weekday::Sat | Weekday::Sun));
                working.nth(usize::try_from(count.abs() - 1).ok()?)
            }
            Self::Months(months) => {
                let months = Months::new(months * u32::try_from(count.abs()).ok()?);
                if count < 0 { from.checked_sub_months(months) } else { from.checked_add_months(months) }
            }
        }
    }

    /// The days that end the week, month, quarter or year around `day`. A week ends on its Friday or its Sunday.
    fn ends_around(self, day: NaiveDate) -> Vec<NaiveDate> {
        match self {
            Self::Days(7) => {
                let friday = 4 - i64::from(day.weekday().num_days_from_monday());
                [friday, friday + 2].into_iter().filter_map(|days| Self::Days(1).added(days, day)).collect()
            }
            Self::Months(months) => {
                let first = NaiveDate::from_ymd_opt(day.year(), day.month0() / months * months + 1, 1);
                Vec::from_iter(first.and_then(|first| self.added(1, first)?.pred_opt()))
            }
            Self::Days(_) | Self::WorkingDay => Vec::new(),
        }
    }
}

fn loose(length: usize, dates: impl IntoIterator<Item = NaiveDate>) -> Option<Found> {
    let dates = Vec::from_iter(dates);
    (!dates.is_empty()).then_some((length, Kind::Loose, dates))
}

impl Reader<'_> {
    /// `tomorrow`, `Halloween`, `the weekend`
    pub(super) fn named_day(&self, at: usize) -> Option<Found> {
        if self.is(at, "weekend wochenende") {
            let saturday = 5 - i64::from(self.written.date().weekday().num_days_from_monday());
            let saturday = saturday - if self.follows(at, "last past letztes") { 7 } else { 0 };
            return loose(1, [saturday, saturday + 1].into_iter().filter_map(|days| self.after(days)));
        }
        let near = NEAR_DAYS.iter().find_map(|(names, days)| loose(self.phrase(at, names)?, self.after(*days)));
        let named =
            |&(names, month, day): &(&str, u32, u32)| loose(self.phrase(at, names)?, self.dates(None, month, day));
        near.or_else(|| NAMED_DAYS.iter().find_map(named))
    }

    /// `in two weeks`, `3 days ago`, `a week from Friday`, `net 30`
    pub(super) fn counted(&self, at: usize) -> Option<Found> {
        let today = self.written.date();
        if self.is(at, "net") {
            return loose(
                2,
                self.after(self.small_number(at + 1).filter(|days| days % 5 == 0 || days % 7 == 0)?.into()),
            );
        }
        let (count, unit, next) = self.duration(at)?;
        if self.is(next, "from after before")
            && let Some((_, _, starts)) = self.calendar(next + 1).or_else(|| self.weekday(next + 1))
        {
            let count = if self.is(next, "before") { -count } else { count };
            return loose(next - at, starts.into_iter().filter_map(|start| unit.added(count, start)));
        }
        if self.is(next, "ago") {
            return loose(next + 1 - at, unit.added(-count, today));
        }
        let is_ahead = self.is(next, AFTER_AHEAD) || self.follows(at, BEFORE_AHEAD);
        loose(next - at, if is_ahead { unit.added(count, today) } else { None })
    }

    /// `a week after that`, `two days later`
    pub(super) fn counted_on(&self, at: usize, previous: Option<&Mention>) -> Option<Found> {
        let (count, unit, next) = self.duration(at)?;
        self.phrase(next, "later, after that")?;
        let from = previous?;
        loose(next + 1 - at, from.days.iter().filter_map(|day| unit.added(count, day.date())))
    }

    /// `end of the week`, `end of next month`, `last day of May`, `end of Q3`, `EOY`
    pub(super) fn end_of(&self, at: usize) -> Option<Found> {
        if let Some((month, length)) = self.small_number(at).zip(self.phrase(at + 1, "月 末, 月 底")) {
            return loose(1 + length, Unit::Months(1).ends_around(*self.dates(None, month, 1).first()?));
        }
        // The end of an earlier month or year.
        if self.follows(at, "先 上 昨 去") {
            return None;
        }
        let today = self.written.date();
        let end =
            |length, unit: Unit, is_next: bool| loose(length, unit.ends_around(unit.added(is_next.into(), today)?));
        if let Some(found) = ENDS.iter().find_map(|&(names, unit, is_next)| end(self.phrase(at, names)?, unit, is_next))
        {
            return Some(found);
        }
        let opening = self.phrase(at, END)?;
        let mut next = at + opening;
        next += (next..next + 2).take_while(|&word| self.is(word, LINKING)).count();
        let is_next = self.is(next, NEXT);
        next += usize::from(is_next);
        if let Some((unit, after)) = self.unit(next) {
            return end(after - at, unit, is_next || self.is(after, "prochain prochaine próximo prossimo"));
        }
        if self.is(next, "q") {
            let quarter = self.small_number(next + 1).filter(|quarter| (1..=4).contains(quarter))?;
            let start = *self.dates(self.year(next + 2), quarter * 3, 1).first()?;
            return loose(next + 2 - at, Unit::Months(3).ends_around(start));
        }
        // In "her last day June 19" the month belongs to the date.
        let month = self.month(next)?;
        if self.calendar(next).is_some() {
            return None;
        }
        loose(next + 1 - at, Unit::Months(1).ends_around(*self.dates(self.year(next + 1), month, 1).first()?))
    }

    /// `first Monday in June`, `last Friday of the month`
    pub(super) fn weekday_of_month(&self, at: usize) -> Option<Found> {
        let place = PLACES.iter().position(|place| self.is(at, place));
        if (place.is_none() && !self.is(at, "last")) || !self.is(at + 2, "of in") {
            return None;
        }
        let weekday = WEEKDAYS.iter().position(|names| self.is(at + 1, names))?;
        let name = at + 3 + usize::from(self.is(at + 3, "the this next"));
        let first = match self.word(name) {
            "month" => Unit::Months(1).added(self.is(at + 3, "next").into(), self.written.date().with_day(1)?)?,
            _ => *self.dates(None, self.month(name)?, 1).first()?,
        };
        let month = first.iter_days().take_while(|day| day.month() == first.month());
        let mut days = month.filter(|day| day.weekday().num_days_from_monday() as usize == weekday);
        loose(name + 1 - at, if let Some(place) = place { days.nth(place) } else { days.last() })
    }

    /// `the 19th`, `bis zum 19.`, `19日`: the next such day, or the last.
    pub(super) fn ordinal(&self, at: usize) -> Option<Found> {
        let (day, next) = self.day_of_month(at)?;
        let follows_article =
            self.follows(at, "am zum le el día dia") && self.unit(next).is_none() && !self.gap(next).contains('%');
        let length = if next == at + 2 || (self.is(next, "日 号") && !self.is(next + 1, "間")) {
            2
        } else {
            follows_article.then_some(1)?
        };
        let on_that_day = |days: &i64| self.after(*days).is_some_and(|date| date.day() == day);
        let nearest = [(0..62).find(on_that_day), (-62..=0).rev().find(on_that_day)];
        loose(length, nearest.into_iter().flatten().filter_map(|days| self.after(days)))
    }

    /// `3 days`, `two weeks` or `72h`, and the word after it.
    fn duration(&self, at: usize) -> Option<(i64, Unit, usize)> {
        let word = self.word(at);
        let in_other_language = || (1..).zip(SMALL_NUMBERS).find(|(_, names)| is_among(word, names));
        let count = self.small_number(at).or_else(|| spelled_number(word)).or_else(|| Some(in_other_language()?.0))?;
        if self.is(at + 1, "h hours") && count % 24 == 0 {
            return Some((i64::from(count / 24), Unit::Days(1), at + 2));
        }
        self.unit(at + 1).map(|(unit, next)| (i64::from(count), unit, next))
    }

    fn follows(&self, at: usize, words: &str) -> bool {
        at > 0 && self.is(at - 1, words)
    }

    fn unit(&self, at: usize) -> Option<(Unit, usize)> {
        UNITS.iter().find_map(|&(names, unit)| Some((unit, at + self.phrase(at, names)?)))
    }

    /// The length in words of the first of `phrases` that starts here.
    fn phrase(&self, at: usize, phrases: &str) -> Option<usize> {
        let starts_here = |phrase: &&str| (at..).zip(phrase.split(' ')).all(|(at, word)| self.word(at) == word);
        phrases.split(", ").find(starts_here).map(|phrase| phrase.split(' ').count())
    }
}
