//! What a page adds to a text, or leaves out of it.

use std::ops::Range;

use maud::Markup;

#[derive(Default)]
pub struct Extras {
    /// Our own markup, in order, each in the place of a range of the text.
    pub inserts: Vec<(Range<usize>, Markup)>,
    /// Our own markup, in order, each before the first words of a line. A line that shows no words gets none.
    pub handles: Vec<(Range<usize>, Markup)>,
    /// The bytes to highlight.
    pub cited: Range<usize>,
    /// Whole lines to leave out, in order.
    pub hidden: Vec<Range<usize>>,
}
