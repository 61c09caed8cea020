//! One number for an op together with the calls that led to it.

use hashbrown::HashMap;

use crate::code::{Code, SiteId};
use crate::thread::Thread;

/// How many of the outermost calls a trail has, which bounds the cost of recursion.
const MAX_CALLS: usize = 8;

/// Without calls it is the number of the site. Longer trails are numbered after all sites.
#[derive(Clone, Copy, PartialEq, Eq, Hash, bytemuck::Zeroable)]
pub(crate) struct Trail(u32);

/// Each longer trail is a shorter one, and one more site.
#[derive(Default)]
pub(crate) struct Trails {
    links: Vec<(Trail, SiteId)>,
    known: HashMap<(Trail, SiteId), Trail>,
}

impl Trails {
    /// Where a thread is now.
    #[inline]
    pub fn of(&mut self, code: &Code, thread: &Thread) -> Trail {
        let frames = thread.callers.iter().take(MAX_CALLS).chain([&thread.frame]);
        let mut sites = frames.map(|frame| frame.site(code));
        let mut trail = Trail(sites.next().expect("a thread has a frame").0);
        for site in sites {
            trail = *self.known.entry((trail, site)).or_insert_with(|| {
                self.links.push((trail, site));
                Trail((code.sites.len() + self.links.len() - 1) as u32)
            });
        }
        trail
    }

    /// The calls, outermost first, and then the op.
    pub fn sites(&self, code: &Code, mut trail: Trail) -> Vec<SiteId> {
        let mut sites = Vec::new();
        while let Some(link) = (trail.0 as usize).checked_sub(code.sites.len()) {
            let (shorter, site) = self.links[link];
            sites.push(site);
            trail = shorter;
        }
        sites.push(SiteId(trail.0));
        sites.reverse();
        sites
    }
}
