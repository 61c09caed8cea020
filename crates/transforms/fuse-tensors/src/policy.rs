//! Whether a producer is fused into all of its users, or stored.
//!
//! Costs are in simple arithmetic instructions. No choice here affects results: every fused formula
//! has a schedule.

use gyre_arith::{DivF, RemF};
use gyre_elemental::{Expr, Kind, Machine, all_parts, are_same_set, estimate, parts_of};
use gyre_ir_core::{OpView, Type};
use hashbrown::{HashMap, HashSet};

use crate::anchors::{Anchor, has_enough_rows};
use crate::kernel::{Kernel, Nesting, Root, Site};
use crate::producers::{Producer, Producers};
use crate::stop::Stop;

/// A byte to or from the device's memory.
const BYTE: f64 = 10.0;
/// A load that the caches serve.
const LOAD: f64 = 4.0;
/// A division or an elementary function.
const FUNCTION: f64 = 10.0;
/// One more kernel, with the wait for the one before it.
const LAUNCH: f64 = 5e7;

/// The most parts of a kernel's formulas, and the most copies of one producer in it.
const MOST_PARTS: usize = 2000;
const MOST_COPIES: usize = 16;

/// How much of a producer one kernel would hold.
#[derive(Default)]
struct Need {
    /// Its different elements.
    copies: usize,
    /// Their code in all branches and unrolled loops.
    repeats: usize,
}

pub(crate) struct Decision<'a, 'g> {
    pub producers: &'a Producers<'g>,
    pub producer: &'a Producer<'g>,
    pub anchor: Option<Anchor>,
    pub machine: &'a Machine,
}

impl<'g> Decision<'_, 'g> {
    /// `None` if the producer should be fused at all of its sites.
    pub fn reason_to_store(&self, sites: &[Site<'g>], kernels: &[Kernel<'g>]) -> Option<Stop> {
        self.check(sites, kernels).err()
    }

    fn check(&self, sites: &[Site<'g>], kernels: &[Kernel<'g>]) -> Result<(), Stop> {
        let producer = self.producer;
        require(producer.is_movable && producer.elemental.outputs.len() == 1, Stop::Pinned)?;
        require(!producer.has_assertions(), Stop::Asserts)?;
        let is_free = is_movement(producer.elemental.outputs[0].value);
        if let Some((_, stop)) = producer.first_other_use {
            require(is_free && producer.loads().next().is_none(), stop)?;
        }
        let sites = distinct(sites);
        let mut needs = HashMap::<usize, Need>::new();
        for site in &sites {
            let need = needs.entry(site.kernel).or_default();
            need.copies += 1;
            need.repeats += site.place.repeats;
            self.check_room(&kernels[site.kernel], need, is_free)?;
        }
        if is_free || sites.is_empty() {
            return Ok(());
        }
        let is_here = |site: &Site| {
            self.producers.all[kernels[site.kernel].last_member()].block == producer.block
        };
        require(sites.iter().all(is_here), Stop::OtherBlock)?;
        if producer.has_loop() {
            let [site] = sites[..] else { return Err(Stop::SeveralUsers) };
            return self.check_reduction(&site, &kernels[site.kernel]);
        }
        match self.anchor {
            Some(anchor) => require(self.keeps(anchor, &sites, kernels), Stop::Epilogue),
            None => require(self.is_cheaper_to_repeat(&sites), Stop::Recomputed),
        }
    }

    fn check_room(&self, kernel: &Kernel, need: &Need, is_free: bool) -> Result<(), Stop> {
        let position = self.producers.all[kernel.last_member()].position;
        require(
            !self.producers.is_overwritten_before(self.producer, position),
            Stop::SourceOverwritten,
        )?;
        let sources = self.producer.loads().filter_map(|load| load.source());
        let added =
            HashSet::<_>::from_iter(sources.filter(|it| !kernel.sources.contains(it))).len();
        let buffers =
            kernel.sources.len() + kernel.elemental.outputs.len() + added.saturating_sub(1);
        require(added <= 1 || buffers <= self.machine.buffers as usize, Stop::TooManyBuffers)?;
        // A broadcast or a slice only takes the place of a load.
        let is_one_load =
            is_free && self.producer.parts.iter().all(|it| *it.kind() != Kind::Choose);
        let size = kernel.size + need.repeats * self.producer.parts.len();
        require(is_one_load || size <= MOST_PARTS && need.copies <= MOST_COPIES, Stop::TooLarge)
    }

    fn check_reduction(&self, site: &Site<'g>, kernel: &Kernel<'g>) -> Result<(), Stop> {
        let (load, variables) = (site.load, &kernel.elemental.variables);
        let is_gathered =
            all_parts(&Vec::from_iter(load.operands())).iter().any(|it| it.source().is_some());
        require(kernel.is_per_element(load) && !is_gathered, Stop::OtherLoops)?;
        require(!site.place.is_conditional, Stop::OtherLoops)?;
        require(estimate(load.variables()) <= self.producer.count(), Stop::Recomputed)?;

        let formula = self.producer.formula_for(load);
        let is_whole =
            load.variables().len() == variables.len() && site.place.nesting == Nesting::Outside;
        let is_first = kernel.root == Root::Elementwise;
        match (self.anchor, Root::of(&[formula], variables)) {
            (_, Root::Product | Root::Sequential) => {
                require(is_whole && is_first, Stop::OtherLoops)
            }
            (Some(Anchor::Rows), Root::Rows(rows)) => {
                let has_same_rows =
                    matches!(&kernel.root, Root::Rows(own) if are_same_set(own, &rows));
                require(is_first || has_same_rows, Stop::OtherLoops)?;
                let loops = self.producer.parts.iter().map(|part| estimate(part.bound_variables()));
                let length = loops.fold(kernel.count() / estimate(rows), f64::max);
                let is_busy = is_whole || has_enough_rows(load, variables, length, self.machine);
                require(is_busy, Stop::TooFewRows)
            }
            _ => Err(Stop::OtherLoops),
        }
    }

    /// Whether the reduction before the producer could still be fused after the producer is.
    fn keeps(&self, anchor: Anchor, sites: &[Site<'g>], kernels: &[Kernel<'g>]) -> bool {
        let (count, kernel) = (self.producer.count(), &kernels[sites[0].kernel]);
        let is_computed_once = |site: &Site| match site.place.nesting {
            Nesting::Outside | Nesting::BeforeLoop => estimate(site.load.variables()) <= count,
            Nesting::InLoop => site.place.evaluations <= count,
            Nesting::InProduct => false,
        };
        let fits = |site: &Site| {
            site.kernel == sites[0].kernel && !site.place.is_conditional && is_computed_once(site)
        };
        sites.iter().all(fits)
            && match anchor {
                Anchor::Rows => matches!(kernel.root, Root::Elementwise | Root::Rows(_)),
                Anchor::Product => {
                    let is_outside = sites.len() == 1 && sites[0].place.nesting == Nesting::Outside;
                    is_outside && kernel.root == Root::Elementwise && kernel.count() <= count
                }
            }
    }

    fn is_cheaper_to_repeat(&self, sites: &[Site]) -> bool {
        let (count, value) = (self.producer.count(), self.producer.elemental.outputs[0].value);
        let evaluations: f64 = sites.iter().map(|site| site.place.evaluations).sum();
        // Its first load takes the place of the load of its result.
        let work = (work_of(value) - LOAD).max(0.0);
        let bytes =
            value.ty().bit_width(value.graph().context()).map_or(8, |bits| bits.div_ceil(8));
        (evaluations - count) * work <= 2.0 * count * f64::from(bytes) * BYTE + LAUNCH
    }
}

fn require(condition: bool, otherwise: Stop) -> Result<(), Stop> {
    if condition { Ok(()) } else { Err(otherwise) }
}

/// One site for each load of a kernel, with the worst of its places.
fn distinct<'g>(sites: &[Site<'g>]) -> Vec<Site<'g>> {
    let mut positions = HashMap::new();
    let mut merged = Vec::<Site>::new();
    for site in sites {
        let position = *positions.entry((site.kernel, site.load)).or_insert(merged.len());
        let Some(Site { place, .. }) = merged.get_mut(position) else {
            merged.push(*site);
            continue;
        };
        place.is_conditional |= site.place.is_conditional;
        place.repeats += site.place.repeats;
        place.evaluations = place.evaluations.max(site.place.evaluations);
        if place.nesting == Nesting::Outside {
            place.nesting = site.place.nesting;
        }
    }
    merged
}

/// Whether a formula only picks an element or a constant, by arithmetic on its indices.
fn is_movement(value: Expr) -> bool {
    let is_address = |part: Expr| {
        let is_index =
            |it: Expr| [Type::INDEX, Type::I1].contains(&it.ty()) && it.source().is_none();
        all_parts(&[part]).into_iter().all(is_index)
    };
    let is_choice = |part: Expr| *part.kind() == Kind::Choose;
    let mut leaves = parts_of(&[value], is_choice).into_iter().filter(|&part| !is_choice(part));
    leaves.all(|leaf| match leaf.kind() {
        Kind::Load(..) => leaf.operands().all(is_address),
        _ => leaf.operands().len() == 0 || is_address(leaf),
    })
}

/// The cost of one evaluation of a formula without long loops.
fn work_of(value: Expr) -> f64 {
    let parts = all_parts(&[value]);
    let counters = Vec::from_iter(parts.iter().flat_map(|part| part.bound_variables()));
    let work = |part: &Expr| {
        let once = match part.kind() {
            Kind::Load(..) => LOAD,
            Kind::Apply(..) if part.operands().len() == 0 => 0.0,
            Kind::Apply(op, _) if gyre_math::FloatUnary::matches(*op) => FUNCTION,
            Kind::Apply(op, _) if gyre_math::FloatBinary::matches(*op) => FUNCTION,
            Kind::Apply(op, _) if [DivF::KIND, RemF::KIND].contains(op) => FUNCTION,
            Kind::Apply(..) | Kind::Choose | Kind::Reduce(_) => 1.0,
            Kind::Opaque(_) => 10.0 * FUNCTION,
            _ => 0.0,
        };
        once * estimate(part.variables().filter(|variable| counters.contains(variable)))
    };
    parts.iter().map(work).sum()
}
