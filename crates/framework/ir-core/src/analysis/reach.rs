//! What a function mentions, itself or through the functions that it calls.
//!
//! Many kernels may share a deep tree of calls that mentions little. So each function is summarized
//! once, callees first, and a short summary takes the place of the calls to its function. A query
//! follows only the calls that are left, and no summary is much longer than its function.

use std::hash::Hash;

use hashbrown::{HashMap, HashSet};

use crate::context::Name;

/// The longest summary that is copied into those of its callers.
const MOST_COPIED: usize = 64;

/// Something in the body of a function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mention<T> {
    /// What is being collected, such as a global variable.
    Item(T),
    /// A call of a function.
    Call(Name),
}

/// The items that functions reach. It remembers what it learns, so they must not change.
#[derive(Debug)]
pub struct Reach<T> {
    /// A function has `None` while its callees are being summarized.
    summaries: HashMap<Name, Option<Vec<Mention<T>>>>,
}

impl<T> Default for Reach<T> {
    fn default() -> Self {
        Self { summaries: HashMap::new() }
    }
}

enum Task<T> {
    Enter(Name),
    Summarize(Name, Vec<Mention<T>>),
}

impl<T: Copy + Eq + Hash> Reach<T> {
    /// Each item that a function reaches: in the order of first mention, unless calls are
    /// recursive. `mentions_of` is asked once for each function.
    pub fn items(
        &mut self,
        function: Name,
        mentions_of: impl FnMut(Name) -> Vec<Mention<T>>,
    ) -> Vec<T> {
        self.summarize_from(function, mentions_of);
        let (mut items, mut seen) = (Vec::new(), HashSet::new());
        let mut pending = vec![Mention::Call(function)];
        while let Some(mention) = pending.pop() {
            match mention {
                _ if !seen.insert(mention) => {}
                Mention::Item(item) => items.push(item),
                Mention::Call(callee) => {
                    pending.extend(self.summaries[&callee].iter().flatten().rev());
                }
            }
        }
        items
    }

    fn summarize_from(
        &mut self,
        start: Name,
        mut mentions_of: impl FnMut(Name) -> Vec<Mention<T>>,
    ) {
        let mut tasks = vec![Task::Enter(start)];
        while let Some(task) = tasks.pop() {
            match task {
                Task::Enter(function) if self.summaries.contains_key(&function) => {}
                Task::Enter(function) => {
                    self.summaries.insert(function, None);
                    let mentions = mentions_of(function);
                    tasks.push(Task::Summarize(function, mentions.clone()));
                    for mention in mentions {
                        if let Mention::Call(callee) = mention {
                            tasks.push(Task::Enter(callee));
                        }
                    }
                }
                Task::Summarize(function, mentions) => {
                    let summary = self.summary(&mentions);
                    self.summaries.insert(function, Some(summary));
                }
            }
        }
    }

    fn summary(&self, mentions: &[Mention<T>]) -> Vec<Mention<T>> {
        let (mut summary, mut seen) = (Vec::new(), HashSet::new());
        for mention in mentions {
            let of_callee = match mention {
                Mention::Call(callee) => self.summaries[callee].as_deref(),
                Mention::Item(_) => None,
            };
            let short = of_callee.filter(|summary| summary.len() <= MOST_COPIED);
            let added = short.unwrap_or(std::slice::from_ref(mention));
            summary.extend(added.iter().filter(|&&mention| seen.insert(mention)));
        }
        summary
    }
}
