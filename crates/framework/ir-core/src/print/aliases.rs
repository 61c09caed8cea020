//! The short names that a file gives to maps, sets, locations and the like.
//!
//! Their numbers depend on the whole file, and their definitions come first. So a file that has
//! any is printed twice: once to gather what it mentions, and once with the names.

use hashbrown::HashMap;

use super::{PrintOptions, Printer};
use crate::attrs::{Attr, AttrKind, DenseResourceAttr, DistinctAttr};
use crate::context::{Context, Name};
use crate::recursive;
use crate::types::{Type, TypeKind};

/// A tuple with more elements than this gets an alias.
const LONGEST_INLINE_TUPLE: usize = 16;

impl AttrKind {
    /// Whether the text of such an attribute depends on the rest of the file.
    pub(crate) fn is_file_scoped(&self) -> bool {
        use AttrKind::*;
        matches!(self, AffineMap(_) | IntegerSet(_) | Location(_) | Distinct(_) | DenseResource(_))
    }
}

impl TypeKind {
    /// Whether the text of such a type depends on the rest of the file.
    pub(crate) fn is_file_scoped(&self) -> bool {
        matches!(self, Self::Tuple(tuple) if tuple.0.len() > LONGEST_INLINE_TUPLE)
    }
}

/// A type or an attribute whose text depends on the rest of the file.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Item {
    Type(Type),
    Attr(Attr),
}

impl Item {
    /// What the item's alias starts with, if it gets one.
    fn stem(self, cx: &Context) -> Option<&'static str> {
        let Self::Attr(attr) = self else { return Some("!tuple") };
        match attr.kind(cx) {
            AttrKind::AffineMap(_) => Some("#map"),
            AttrKind::IntegerSet(_) => Some("#set"),
            AttrKind::Location(_) => Some("#loc"),
            AttrKind::Distinct(distinct) if distinct.value != Attr::UNIT => Some("#distinct"),
            _ => None,
        }
    }

    fn attr(self) -> Option<Attr> {
        if let Self::Attr(attr) = self { Some(attr) } else { None }
    }
}

/// What gathering notes down.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mention {
    /// An item, which must be defined before this place.
    Use(Item),
    /// An op's location, which may be defined after it.
    Trailing(Attr),
    /// Where the mentions of the next units belong.
    EndOfBody,
}

/// How a printer treats the items that it meets.
#[derive(Clone, Copy)]
pub(super) enum Aliasing<'a> {
    /// It spells them out.
    Inline,
    /// It notes them down, and its text is of use only if there were none.
    Gather,
    /// It prints their aliases.
    Named(&'a Aliases),
}

struct Entry {
    item: Item,
    /// The entries that the item's definition mentions.
    parts: Vec<usize>,
    depth: usize,
    is_deferred: bool,
    alias: Option<String>,
}

/// The items of a file, each once.
#[derive(Default)]
pub(super) struct Aliases {
    entries: Vec<Entry>,
    positions: HashMap<Item, usize>,
    /// The entries with aliases, each after its parts.
    definitions: Vec<usize>,
    distinct_numbers: HashMap<Attr, u64>,
}

impl Aliases {
    pub(super) fn new(cx: &Context, options: PrintOptions, mentions: &[Mention]) -> Self {
        let mut aliases = Self::default();
        for &mention in mentions {
            match mention {
                Mention::Use(item) => {
                    let position = aliases.add(cx, item);
                    aliases.define_early(position);
                }
                Mention::Trailing(location) => _ = aliases.add(cx, Item::Attr(location)),
                Mention::EndOfBody => {}
            }
        }
        if !options.local_scope {
            aliases.choose_names(cx);
        }
        let in_order = aliases.definitions.iter().copied().chain(0..aliases.entries.len());
        let attrs = in_order.filter_map(|position| aliases.entries[position].item.attr());
        for attr in attrs.filter(|attr| attr.is::<DistinctAttr>(cx)) {
            let next = aliases.distinct_numbers.len() as u64;
            aliases.distinct_numbers.entry(attr).or_insert(next);
        }
        aliases
    }

    #[recursive]
    fn add(&mut self, cx: &Context, item: Item) -> usize {
        let next = self.entries.len();
        let position = *self.positions.entry(item).or_insert(next);
        if position == next {
            self.entries.push(Entry {
                item,
                parts: vec![],
                depth: 0,
                is_deferred: true,
                alias: None,
            });
            let mut printer = Printer::new(cx, PrintOptions::default(), Aliasing::Gather);
            printer.definition(item);
            for mention in printer.mentions {
                let Mention::Use(part) = mention else { continue };
                let part = self.add(cx, part);
                let depth = self.entries[part].depth + 1;
                let entry = &mut self.entries[position];
                entry.depth = entry.depth.max(depth);
                entry.parts.push(part);
            }
        }
        position
    }

    fn define_early(&mut self, position: usize) {
        let mut pending = vec![position];
        while let Some(position) = pending.pop() {
            let entry = &mut self.entries[position];
            if std::mem::take(&mut entry.is_deferred) {
                pending.extend(&entry.parts);
            }
        }
    }

    fn choose_names(&mut self, cx: &Context) {
        let entries = self.entries.iter().enumerate();
        let mut named = Vec::from_iter(
            entries.filter_map(|(at, entry)| Some((entry.depth, entry.item.stem(cx)?, at))),
        );
        named.sort_unstable();
        let mut counts = HashMap::new();
        for (_, stem, position) in named {
            let count = counts.entry(stem).and_modify(|count| *count += 1).or_insert(0usize);
            let alias = if *count == 0 { stem.to_owned() } else { format!("{stem}{count}") };
            self.entries[position].alias = Some(alias);
            self.definitions.push(position);
        }
    }

    /// The lines that define aliases: those after the ops, or those before them.
    pub(super) fn print(&self, printer: &mut Printer, deferred: bool) {
        let entries = self.definitions.iter().map(|&position| &self.entries[position]);
        for Entry { item, alias, .. } in entries.filter(|entry| entry.is_deferred == deferred) {
            printer.text(alias.as_deref().unwrap_or_default());
            printer.text(" = ");
            printer.definition(*item);
            printer.text("\n");
        }
    }

    /// The names of the resources that the file mentions, in order.
    pub(super) fn resources(&self, cx: &Context) -> impl Iterator<Item = Name> {
        let attrs = self.entries.iter().filter_map(|entry| entry.item.attr());
        attrs.filter_map(|attr| Some(attr.get::<DenseResourceAttr>(cx)?.name))
    }
}

impl Printer<'_> {
    /// Deals with an item in place of its text, if it can. If not, the caller spells it out.
    pub(super) fn abbreviate(&mut self, item: Item) -> bool {
        self.is_file_scoped = true;
        match self.aliasing {
            Aliasing::Inline => false,
            Aliasing::Gather => {
                self.mentions.push(Mention::Use(item));
                true
            }
            Aliasing::Named(aliases) => {
                let entry = aliases.positions.get(&item).map(|&at| &aliases.entries[at]);
                let Some(alias) = entry.and_then(|entry| entry.alias.as_ref()) else {
                    return false;
                };
                self.text(alias);
                true
            }
        }
    }

    /// The number of a distinct attribute in this file.
    pub(super) fn distinct_number(&self, attr: Attr) -> Option<u64> {
        let Aliasing::Named(aliases) = self.aliasing else { return None };
        aliases.distinct_numbers.get(&attr).copied()
    }

    /// Spells out an item, with aliases for its parts.
    fn definition(&mut self, item: Item) {
        match item {
            Item::Type(ty) => self.type_kind(ty.kind(self.cx)),
            Item::Attr(attr) => self.file_scoped_attr(attr),
        }
    }

    /// How many mentions have been gathered.
    pub(crate) fn mention_count(&self) -> usize {
        self.mentions.len()
    }

    /// Lets the mentions from `later` on count as if they came at `earlier`.
    pub(crate) fn move_mentions_up(&mut self, earlier: usize, later: usize) {
        self.mentions[earlier..].rotate_left(later - earlier);
    }
}
