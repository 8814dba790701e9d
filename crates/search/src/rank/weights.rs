//! Every number that decides the order of hits.

#[derive(Clone, Copy)]
pub struct Weights {
    /// BM25's k1: how soon more of the same word stops counting.
    pub saturation: f32,
    /// BM25's b. A long line is rarely a padded one, so length counts less than for documents.
    pub line_length: f32,

    // What a word is worth to other lines than its own.
    pub after: [f32; 2],
    pub before: [f32; 2],
    pub under_heading: f32,
    /// What a line that asks hands on to the next, which answers.
    pub to_answer: f32,

    // These are added to the line's own BM25, of which the best is 1.
    pub whole_entry: f32,
    pub every_term: f32,
    pub in_order: f32,
    pub named_day: f32,
    pub meaning: f32,
    /// More than all the others together.
    pub exact: f32,
}

impl Weights {
    pub const STANDARD: Self = Self {
        saturation: 1.2,
        line_length: 0.4,
        after: [0.4, 0.3],
        before: [0.2, 0.15],
        under_heading: 0.4,
        to_answer: 0.2,
        whole_entry: 0.3,
        every_term: 0.5,
        in_order: 0.7,
        named_day: 0.8,
        meaning: 0.6,
        exact: 5.0,
    };
}
