//! How much text a host passes on to its model.

use crate::text::cut::Room;

/// Claude Code shows the model only a preview of a block above 10,000 UTF-16 code units.
pub const BLOCK_UNITS: usize = 9_500;

/// One read result. Claude Code swaps a result above 50,000 code units for a file path.
pub const READ: Room = Room { chars: 40_000, units: 46_000 };
