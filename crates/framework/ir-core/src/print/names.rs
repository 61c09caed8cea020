//! The names of values and blocks, chosen as MLIR chooses them.
//!
//! A region numbers its own values first. Each region inside it then continues from there, so
//! siblings reuse numbers. In the generic syntax nothing is reused, and later regions go first.

use std::hash::BuildHasher;
use std::ops::Range;

use hashbrown::DefaultHashBuilder;

use crate::handle::HandleMap;
use crate::ir::{Block, Ir, Op, Region, Value};
use crate::parse::SUFFIX;
use crate::recursive;
use crate::stack_table::StackTable;

/// The name of a value from outside what is printed.
const UNKNOWN: &str = "%unknown";

/// The part of a value's name that it shares with the results beside it, in [`Names::texts`].
#[derive(Clone, Copy)]
struct Stem {
    start: u32,
    end: u32,
}

impl Default for Stem {
    fn default() -> Self {
        Self { start: 0, end: UNKNOWN.len() as u32 }
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct ValueName {
    stem: Stem,
    /// The position among the results that share the stem, if there are several.
    pub(super) member: Option<u32>,
}

/// The next number of each kind.
#[derive(Clone, Copy, Default)]
pub(super) struct Counters {
    value: u32,
    arg: u32,
    conflict: u32,
}

pub(super) struct Names {
    pub(super) values: HandleMap<Value, ValueName>,
    pub(super) blocks: HandleMap<Block, u32>,
    texts: String,
}

impl Names {
    /// Names everything in an op, counting on from `counters`.
    pub(super) fn new(ir: &Ir, root: Op, is_generic: bool, counters: &mut Counters) -> Self {
        let names =
            Self { values: HandleMap::new(), blocks: HandleMap::new(), texts: UNKNOWN.into() };
        let mut namer = Namer {
            ir,
            is_generic,
            names,
            hasher: DefaultHashBuilder::default(),
            taken: StackTable::default(),
            pending: Vec::new(),
        };
        namer.results(root, counters);
        namer.pending.extend(root.regions(ir));
        namer.pending_regions(0, counters);
        namer.names
    }

    #[inline]
    pub(super) fn stem(&self, ValueName { stem, .. }: ValueName) -> &str {
        &self.texts[stem.start as usize..stem.end as usize]
    }

    /// The stem that is a prefix and the next number of a counter.
    #[inline]
    fn numbered(&mut self, prefix: &str, counter: &mut u32) -> Stem {
        let start = self.texts.len() as u32;
        self.texts.push_str(prefix);
        self.texts.push_str(itoa::Buffer::new().format(next(counter)));
        Stem { start, end: self.texts.len() as u32 }
    }
}

struct Namer<'a> {
    ir: &'a Ir,
    is_generic: bool,
    names: Names,
    hasher: DefaultHashBuilder,
    /// The texts in use in the current region and those around it.
    taken: StackTable<Range<usize>>,
    /// Regions whose parents have been numbered.
    pending: Vec<Region>,
}

impl Namer<'_> {
    #[recursive]
    fn pending_regions(&mut self, keep: usize, counters: &mut Counters) {
        while self.pending.len() > keep
            && let Some(region) = self.pending.pop()
        {
            let (outer_names, outer_pending) = (self.taken.height(), self.pending.len());
            let mut inner = *counters;
            self.region(region, &mut inner);
            self.pending_regions(outer_pending, &mut inner);
            self.taken.truncate(outer_names);
            if self.is_generic {
                *counters = inner;
            }
        }
    }

    fn region(&mut self, region: Region, counters: &mut Counters) {
        let ir = self.ir;
        let owner = region.parent(ir).filter(|_| !self.is_generic);
        let suggest = owner.and_then(|op| Some((op, op.kind(ir).def().name_argument?)));
        for (number, block) in (0..).zip(region.blocks(ir)) {
            self.names.blocks[block] = number;
            for (index, &arg) in block.args(ir).iter().enumerate() {
                self.names.values[arg].stem = match (number, suggest) {
                    (0, Some((owner, suggest))) => {
                        self.names.texts.push('%');
                        let start = self.names.texts.len();
                        self.names.texts.push_str(suggest(ir, owner, index));
                        self.unique_text(start, counters)
                    }
                    (0, None) => self.names.numbered("%arg", &mut counters.arg),
                    _ => self.names.numbered("%", &mut counters.value),
                };
            }
            for op in block.ops(ir) {
                self.results(op, counters);
                self.pending.extend_from_slice(op.regions(ir));
            }
        }
    }

    /// A result with a suggested name starts a new group, and so does the first.
    #[inline]
    fn results(&mut self, op: Op, counters: &mut Counters) {
        let suggest = op.kind(self.ir).def().name_result.filter(|_| !self.is_generic);
        let mut previous: Option<Value> = None;
        for (index, result) in op.results(self.ir).enumerate() {
            let suggested = suggest.and_then(|suggest| {
                self.names.texts.push('%');
                let start = self.names.texts.len();
                suggest(self.ir, op, index, &mut self.names.texts);
                (self.names.texts.len() > start).then(|| self.unique_text(start, counters))
            });
            self.names.values[result] = match previous {
                _ if let Some(stem) = suggested => ValueName { stem, member: None },
                None => {
                    ValueName { stem: self.names.numbered("%", &mut counters.value), member: None }
                }
                Some(previous) => {
                    let before = &mut self.names.values[previous];
                    ValueName {
                        stem: before.stem,
                        member: Some(*before.member.get_or_insert(0) + 1),
                    }
                }
            };
            previous = Some(result);
        }
    }

    /// Makes the text from `start` on, which follows a `%`, a valid name that no visible value has.
    fn unique_text(&mut self, start: usize, counters: &mut Counters) -> Stem {
        const LONGEST: usize = 1_000;
        let texts = &mut self.names.texts;
        let wanted = &texts.as_bytes()[start..];
        if wanted[0].is_ascii_digit()
            || wanted.len() > LONGEST
            || !wanted.iter().all(|&b| SUFFIX.contains(b))
        {
            let wanted = texts.split_off(start);
            texts.extend(wanted.starts_with(|c: char| c.is_ascii_digit()).then_some('_'));
            texts.extend(
                wanted
                    .bytes()
                    .take(LONGEST)
                    .map(|b| if SUFFIX.contains(b) { b.into() } else { '_' }),
            );
        }
        let wanted_end = texts.len();
        loop {
            let text = &texts.as_bytes()[start..];
            let hash = self.hasher.hash_one(text);
            if self.taken.find(hash, |other| texts.as_bytes()[other.clone()] == *text).is_none() {
                self.taken.push(hash, start..texts.len());
                return Stem { start: start as u32 - 1, end: texts.len() as u32 };
            }
            texts.truncate(wanted_end);
            texts.push('_');
            texts.push_str(itoa::Buffer::new().format(next(&mut counters.conflict)));
        }
    }
}

fn next(counter: &mut u32) -> u32 {
    std::mem::replace(counter, *counter + 1)
}
