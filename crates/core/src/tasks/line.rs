//! One line of a task, with all that can set it apart from another with the same words.

use std::borrow::Borrow;
use std::cell::OnceCell;

use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::matching::{Closing, LineKey, project_hash};
use super::subjects::{self, Subjects};
use crate::calendar::day::Day;
use crate::text::id::text_id;
use crate::text::lines;
use crate::text::markdown::item::{self, State};
use crate::text::markdown::projects::{self, Project};
use crate::text::markdown::task::{self, Located};
use crate::text::markdown::{outline, stamps};

/// None of them is easily taken for another.
const DIGITS: &str = "23456789";
const LETTERS: &str = "abcdefghjkmnpqrstuvwxyz";
const ID_CHARS: usize = 5;
/// Of a parent or heading that is shown in front of a task.
pub const LABEL_CHARS: usize = 60;

text_id!(
/// Names a task, as in `k3f9a`. It is made from the task's words and place, and so is the same on every machine.
TaskId
);

#[derive(Clone, Debug)]
pub struct TaskLine<'a> {
    pub day: Day,
    pub found: Located<'a>,
    pub project: Option<Project>,
    /// Without case, stamps and metadata.
    pub words: String,
    /// The words of the nearest item that it is indented under.
    pub parent: Option<&'a str>,
    /// The nearest heading above it that names a subject.
    pub subject: Option<&'a str>,
    pub key: LineKey,
}

impl TaskId {
    /// That of a line whose key has this `place`.
    pub fn from_hash(mut hash: u64) -> Self {
        // A letter and then a digit, so that it is neither a word nor a number.
        let any = [LETTERS, DIGITS].concat();
        let alphabets = [LETTERS, DIGITS].into_iter().chain(std::iter::repeat(any.as_str()));
        let mut id = String::new();
        for alphabet in alphabets.take(ID_CHARS) {
            let size = alphabet.len() as u64;
            id.push(alphabet.as_bytes()[(hash % size) as usize].into());
            hash /= size;
        }
        Self::new(id)
    }

    /// `text` as an id, if it has the form of one.
    pub fn parse(text: &str) -> Option<Self> {
        let id = text.trim_matches(|c: char| c.is_whitespace() || "#[]()`".contains(c)).to_ascii_lowercase();
        let fits = |(position, c): (usize, char)| match position {
            0 => LETTERS.contains(c),
            1 => DIGITS.contains(c),
            _ => LETTERS.contains(c) || DIGITS.contains(c),
        };
        (id.len() == ID_CHARS && id.char_indices().all(fits)).then(|| Self::new(id))
    }
}

impl<'a> TaskLine<'a> {
    pub fn state(&self) -> State {
        self.found.task.state()
    }

    /// Its parent's words, if they are few enough to be shown whole in front of its own.
    pub fn short_parent(&self) -> Option<&'a str> {
        self.parent.filter(|parent| parent.chars().nth(LABEL_CHARS).is_none())
    }

    pub fn id(&self) -> TaskId {
        TaskId::from_hash(self.key.place)
    }

    /// The id of a task that is planned for a later day, where the same chore may stand on several.
    pub fn planned_id(&self) -> TaskId {
        TaskId::from_hash(xxh3_64_with_seed(self.day.to_string().as_bytes(), self.key.place))
    }

    /// The day of its stamp, or else its own. `None` while it is open.
    pub fn closed_on(&self) -> Option<Day> {
        self.key.closing.map(|closing| closing.day)
    }
}

/// The task lines of a day, in order.
pub fn task_lines<'a>(day: Day, text: &'a str, subjects: &Subjects) -> Vec<TaskLine<'a>> {
    each_task_line(day, text, subjects).collect()
}

/// [`task_lines`] one at a time, for a caller that need not hold them all.
pub fn each_task_line<'a>(
    day: Day,
    text: &'a str,
    subjects: impl Borrow<Subjects>,
) -> impl Iterator<Item = TaskLine<'a>> {
    let tasks = task::tasks(text);
    let headings = if tasks.is_empty() { Vec::new() } else { outline::headings_with_items(text) };
    let stretches = projects::stretches_under(&headings, text);
    let mut headings = headings.into_iter().peekable();
    let mut above: Vec<(usize, u64, &str)> = Vec::new();
    let mut parents = Parents::new(text);
    tasks.into_iter().map(move |found| {
        while let Some(heading) = headings.next_if(|heading| heading.range.start <= found.start) {
            above.retain(|(level, ..)| *level < heading.level);
            let subject = subjects.borrow().named_by(heading.title);
            above.extend(subject.map(|subject| (heading.level, xxh3_64(subject.as_bytes()), heading.title)));
        }
        let project = projects::project_at(&stretches, found.start).cloned();
        let words = item::bare_words(found.task.text);
        let subjects: Vec<u64> = above.iter().map(|(_, subject, _)| *subject).collect();
        let (parents, names): (Vec<u64>, Vec<&str>) = parents.of(&found).into_iter().unzip();
        let (parent, subject) = (names.last().copied(), above.last().map(|(.., title)| *title));
        let name = project.as_ref().map_or("", Project::key);
        let mut place = xxh3_64_with_seed(name.as_bytes(), xxh3_64(words.as_bytes()));
        for part in parents.iter().chain(&[0]).chain(&subjects) {
            place = xxh3_64_with_seed(&part.to_le_bytes(), place);
        }
        let closed_on = || stamps::date(found.task.text).and_then(Day::new).unwrap_or(day);
        let key = LineKey {
            words: xxh3_64(words.as_bytes()),
            project: project.as_ref().map(project_hash),
            parents: parents.into(),
            subjects: subjects.into(),
            place,
            closing: (!found.task.is_open).then(|| Closing { state: found.task.state(), day: closed_on() }),
        };
        TaskLine { day, found, project, words, parent, subject, key }
    })
}

/// Walks down a day, and only as far as its indented tasks need.
struct Parents<'a> {
    text: &'a str,
    walked: usize,
    /// The items that the next line may be indented under.
    items: Vec<Parent<'a>>,
}

struct Parent<'a> {
    indent: usize,
    words: &'a str,
    /// Made once, however many children it has. The inner `None` is for an item such as "Done:".
    hash: OnceCell<Option<u64>>,
}

impl<'a> Parents<'a> {
    fn new(text: &'a str) -> Self {
        Self { text, walked: 0, items: Vec::new() }
    }

    fn of(&mut self, task: &Located) -> Vec<(u64, &'a str)> {
        let depth = item::indent(task.line);
        if depth == 0 {
            self.walked = task.start;
            return Vec::new();
        }
        for (_, line) in lines::with_offsets(&self.text[self.walked..task.start]) {
            if !line.trim().is_empty() {
                let indent = item::indent(line);
                self.items.truncate(self.items.partition_point(|parent| parent.indent < indent));
                self.items.extend(item::item_words(line).map(|words| Parent { indent, words, hash: OnceCell::new() }));
            }
        }
        self.walked = task.start;
        let parents = self.items.iter().take_while(|parent| parent.indent < depth);
        parents.filter_map(|parent| Some((parent.hash()?, parent.words))).collect()
    }
}

impl Parent<'_> {
    fn hash(&self) -> Option<u64> {
        *self.hash.get_or_init(|| {
            let words = item::bare_words(self.words);
            let is_heading = self.indent == 0 && outline::item_heading(&format!("- {}", self.words)).is_some();
            (!is_heading && !subjects::is_plain(&words)).then(|| xxh3_64(words.trim_end_matches(':').as_bytes()))
        })
    }
}
