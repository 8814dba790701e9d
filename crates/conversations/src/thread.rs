//! The conversation that a transcript's records leave standing.
//!
//! Hosts only append, so a turn that was rewound stays in the file. Each record gets a parent here, in whichever way
//! its host tells of a rewind, and the conversation is the last record with its ancestors.

use std::collections::HashMap;

use crate::entry::{Entry, Parent};
use crate::message::{Kind, Message};
use crate::readers::content;
use crate::steps::Steps;

/// Takes records in the file's order.
#[derive(Default)]
pub struct Thread {
    nodes: Vec<Node>,
    /// The first and the last node with each id. Gemini CLI writes a record again when it changes.
    positions: HashMap<String, (usize, usize)>,
    /// Whether the file has records before the first node.
    is_partial: bool,
}

struct Node {
    parent: Option<usize>,
    /// Whether its parent may lie before the first node.
    is_loose: bool,
    entry: Entry,
}

#[derive(Default)]
pub struct Said {
    pub messages: Vec<Message>,
    pub steps: Steps,
    /// Whether the person stopped the agent, and nothing was said since.
    pub is_stopped: bool,
    /// Whether earlier records of the file could bring back a message that is left out here.
    pub needs_earlier: bool,
}

impl Thread {
    pub fn new(is_partial: bool) -> Self {
        Self { is_partial, ..Self::default() }
    }

    pub fn push(&mut self, mut entry: Entry) {
        let previous = self.nodes.len().checked_sub(1);
        let found = match &entry.parent {
            Parent::Previous => Some(previous),
            Parent::None => Some(None),
            Parent::Id(id) => self.positions.get(id).map(|&(_, last)| Some(last)),
            Parent::Before(id) => self.positions.get(id).map(|&(first, _)| self.nodes[first].parent),
            Parent::TurnsBack(turns) => Some(self.before_turns(previous, *turns)),
        };
        let (parent, is_loose) = match found {
            Some(parent) => (parent, false),
            None if self.is_partial => (None, true),
            // The parent is damaged or was never stored, which is no reason to drop all before it.
            None => (previous, false),
        };
        let position = self.nodes.len();
        if let Some(id) = entry.id.take() {
            self.positions.entry(id).or_insert((position, position)).1 = position;
        }
        self.nodes.push(Node { parent, is_loose, entry });
    }

    pub fn finish(mut self) -> Said {
        let mut said = Said::default();
        let last = self.nodes.len().checked_sub(1);
        let ancestors: Vec<usize> = std::iter::successors(last, |&node| self.nodes[node].parent).collect();
        if let Some(&first) = ancestors.last()
            && self.nodes[first].is_loose
        {
            said.needs_earlier = self.nodes[..first].iter().any(|node| !node.entry.messages.is_empty());
        }
        let mut questions: HashMap<String, String> = HashMap::new();
        let mut places: HashMap<String, usize> = HashMap::new();
        for node in ancestors.into_iter().rev() {
            let mut entry = std::mem::take(&mut self.nodes[node].entry);
            questions.extend(entry.questions);
            for (key, answer) in entry.answers {
                match questions.get(&key) {
                    Some(question) => {
                        entry.messages.push(Message { text: content::answered(question, &answer.text), ..answer });
                    }
                    None => said.needs_earlier |= self.is_partial,
                }
            }
            if entry.is_stop || !entry.messages.is_empty() {
                said.is_stopped = entry.messages.is_empty();
            }
            for message in entry.messages {
                // Of a message that its host wrote again, the last text holds.
                let place = *places.entry(message.id.clone()).or_insert(said.messages.len());
                match said.messages.get_mut(place) {
                    Some(earlier) => *earlier = message,
                    None => said.messages.push(message),
                }
            }
            for change in entry.step_changes {
                said.steps.apply(change, said.messages.len());
            }
        }
        said
    }

    fn before_turns(&self, mut node: Option<usize>, mut turns: usize) -> Option<usize> {
        while turns > 0 {
            let passed = &self.nodes[node?];
            turns -= usize::from(passed.entry.starts_turn);
            node = passed.parent;
        }
        node
    }
}

impl Said {
    /// With the open steps as one more message of the agent's, where they last changed.
    pub fn into_messages(mut self) -> Vec<Message> {
        if let Some((position, message)) = self.steps.as_message() {
            self.messages.insert(position, message);
        }
        self.messages
    }

    /// For an ending, which keeps one answer of each exchange. A plan stays with the remark that follows it, and the
    /// person's replies within one turn become one.
    pub fn exchanges(&self) -> Vec<Message> {
        let mut joined: Vec<Message> = Vec::new();
        let mut last_reply = None;
        for mut message in self.messages.iter().cloned() {
            let earlier = match message.kind {
                Kind::Reply => last_reply.map(|position| joined.remove(position)),
                Kind::Plain if !message.is_person => joined.pop_if(|last| last.kind == Kind::Plan),
                _ => None,
            };
            if let Some(earlier) = earlier {
                message.text = earlier.text + "\n\n" + &message.text;
            }
            if message.is_person {
                last_reply = if message.kind == Kind::Reply { Some(joined.len()) } else { None };
            }
            joined.push(message);
        }
        joined
    }
}
