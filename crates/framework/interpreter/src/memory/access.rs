//! Reading and writing the elements of a view.

use std::fmt::{self, Display};

use super::buffer::{Contents, Lifetime, Sharing};
use super::layout::{Indices, Points};
use super::races::Access;
use super::view::View;
use crate::machine::Machine;
use crate::mistake::{Mistake, MistakeKind, Outcome};
use crate::number::Format;
use crate::poison::{Cause, Origin, Sink, fits_device};
use crate::register::{Lane, Register, Registers};

/// An element that is inside its buffer. It displays as `element [2, 3]`.
#[derive(Clone, Copy, Debug)]
pub struct Place<'a> {
    pub(super) view: &'a View,
    indices: &'a [i64],
    bit: u64,
}

impl Place<'_> {
    /// The first bit and the width of one of its numbers.
    #[inline]
    fn number(&self, lane: usize) -> (u64, u32) {
        let element = self.view.element();
        (self.bit + element.lane_start(lane), element.number_bits())
    }
}

impl Display for Place<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "element {:?}", self.indices)
    }
}

impl Machine<'_> {
    /// The values of some indices.
    ///
    /// # Errors
    /// If one is poison.
    #[inline]
    pub fn indices(&self, registers: &[Register], sink: Sink) -> Outcome<Indices> {
        let mut indices = Indices::new();
        self.push_indices(registers, sink, &mut indices)?;
        Ok(indices)
    }

    /// As [`Machine::indices`], without moving the list. That would take as long as the access.
    #[inline(always)]
    pub(crate) fn push_indices(
        &self,
        registers: &[Register],
        sink: Sink,
        indices: &mut Indices,
    ) -> Outcome {
        for &register in registers {
            indices.push(self.defined(register, sink)?.cast_signed());
        }
        Ok(())
    }

    /// The element of a view at some indices.
    ///
    /// # Errors
    /// If it is outside the buffer, or the buffer has been freed. The checks also refuse an index
    /// outside its dimension.
    #[inline(always)]
    pub fn locate<'v>(&self, view: &'v View, indices: &'v [i64]) -> Outcome<Place<'v>> {
        self.require_alive(view)?;
        match view.bit_of(view.layout().position(indices)) {
            Some(bit) if !self.is_checked() || stray_dimension(view, indices).is_none() => {
                Ok(Place { view, indices, bit })
            }
            _ => Err(self.out_of_bounds(view, indices)),
        }
    }

    #[cold]
    fn out_of_bounds(&self, view: &View, indices: &[i64]) -> Mistake {
        let message = match stray_dimension(view, indices) {
            Some(dim) => {
                let (index, size) = (indices[dim], view.sizes()[dim]);
                format!("uses index {index} of dimension {dim}, which has {size}")
            }
            None => {
                let position = view.layout().position(indices);
                format!("uses element {indices:?}, at position {position}, outside its buffer")
            }
        };
        self.mistake(MistakeKind::OutOfBounds, message)
    }

    /// One number of an element.
    ///
    /// # Errors
    /// At a data race.
    #[inline(always)]
    pub fn read(&mut self, place: Place, lane: usize) -> Outcome<Lane> {
        self.read_as(Access::Read, place, lane)
    }

    /// Sets one number of an element.
    ///
    /// # Errors
    /// At a data race, if the buffer is constant, and if a kernel's result is not defined.
    #[inline(always)]
    pub fn write(&mut self, place: Place, lane: usize, value: Lane) -> Outcome {
        self.write_as(Access::Write, place, lane, value)
    }

    /// Replaces an element that is one number in one indivisible step, and returns the old one.
    ///
    /// # Errors
    /// Those of `combine`, and as [`Machine::write`].
    pub fn update(
        &mut self,
        place: Place,
        combine: impl FnOnce(&mut Self, Lane) -> Outcome<Lane>,
    ) -> Outcome<Lane> {
        let old = self.read_as(Access::Atomic, place, 0)?;
        let new = combine(self, old)?;
        self.write_as(Access::Atomic, place, 0, new)?;
        Ok(old)
    }

    /// Reads an element into registers.
    ///
    /// # Errors
    /// As [`Machine::locate`] and [`Machine::read`].
    #[inline(always)]
    pub fn load(&mut self, view: &View, indices: &[i64], to: Registers) -> Outcome {
        let place = self.locate(view, indices)?;
        for (lane, register) in to.iter().enumerate() {
            self[register] = self.read(place, lane)?;
        }
        Ok(())
    }

    /// Writes an element from registers.
    ///
    /// # Errors
    /// As [`Machine::locate`] and [`Machine::write`].
    #[inline(always)]
    pub fn store(&mut self, view: &View, indices: &[i64], from: Registers) -> Outcome {
        let place = self.locate(view, indices)?;
        for (lane, register) in from.iter().enumerate() {
            self.write(place, lane, self[register])?;
        }
        Ok(())
    }

    #[inline(always)]
    fn read_as(&mut self, access: Access, place: Place, lane: usize) -> Outcome<Lane> {
        let (bit, width) = place.number(lane);
        let buffer = place.view.buffer();
        self.before_read(place.view)?;
        let mut value = Lane::new(place.view.element().decode(buffer.load(bit, width)));
        if self.is_checked() {
            let mut shadow = buffer.shadow.borrow_mut();
            let granules = shadow.granules(bit, width);
            self.record_access(&mut shadow.history, granules.clone(), access, place, true)?;
            value.poison = match shadow.contents(granules) {
                Contents::Defined => None,
                Contents::Poison(origin) => Some(origin),
                Contents::Unwritten => self.unwritten(place),
            };
        }
        Ok(value)
    }

    #[cold]
    fn unwritten(&mut self, place: Place) -> Option<Origin> {
        self.record_origin(Cause::Unwritten, |machine, record| {
            let buffer = place.view.buffer();
            let is_shared = machine.launched.is_some() && buffer.sharing != Sharing::Thread;
            let when = if is_shared { " yet" } else { "" };
            record.message = format!("reads {place}, which nothing has written{when}");
            let note = buffer.allocated_at.map(|loc| (loc, "the buffer comes from here".into()));
            record.notes.extend(note);
        })
    }

    #[inline(always)]
    fn write_as(&mut self, access: Access, place: Place, lane: usize, value: Lane) -> Outcome {
        let (bit, width) = place.number(lane);
        let buffer = place.view.buffer();
        self.before_write(place.view)?;
        if self.is_checked() {
            self.check_stored(place, value)?;
            let changes = place.view.element().decode(buffer.load(bit, width)) != value.bits;
            let mut shadow = buffer.shadow.borrow_mut();
            let granules = shadow.granules(bit, width);
            self.record_access(&mut shadow.history, granules.clone(), access, place, changes)?;
            if value.is_poison() && buffer.lifetime == Lifetime::Argument {
                let (address, site) = (buffer.address.get(), self.site_id());
                self.origins.stores.extend(granules.clone().map(|it| ((address, it), site)));
            }
            shadow.set_contents(granules, value.poison);
        }
        buffer.store(bit, width, value.bits);
        Ok(())
    }

    /// What a kernel stores outside its own memory is its result. Unwritten memory or a placeholder
    /// may pass through there, as padding does, but what went wrong in arithmetic may not.
    #[inline]
    fn check_stored(&self, place: Place, value: Lane) -> Outcome {
        let buffer = place.view.buffer();
        if buffer.lifetime == Lifetime::Constant {
            let message = format_args!("writes {place} of a constant");
            let mistake = self.mistake(MistakeKind::UndefinedBehavior, message);
            return Err(self.with_allocation(mistake, place.view));
        }
        if self.launched.is_none() || buffer.sharing != Sharing::Program {
            return Ok(());
        }
        if let Some(origin) = value.poison {
            return match self.origins.get(origin).cause {
                Cause::Arithmetic | Cause::WideIndex => {
                    Err(self.poison_reaches(origin, Sink::Result))
                }
                _ => Ok(()),
            };
        }
        if !fits_device(value.bits) && place.view.element().format() == Format::Index {
            return Err(self.wide_index_reaches(value, Sink::Result));
        }
        Ok(())
    }

    /// Checks the elements of a view that a caller gets as `name`.
    pub(crate) fn require_all_defined(&self, view: &View, name: impl Display) -> Outcome {
        let shadow = view.buffer().shadow.borrow();
        if !self.is_checked() || shadow.is_all_defined() {
            return Ok(());
        }
        let element = view.element();
        let rows = (0..element.lanes()).step_by(element.row_lanes());
        let with_rows = |indices: Indices| rows.clone().map(move |row| (indices.clone(), row));
        for (indices, first_lane) in Points::of(view.sizes()).flat_map(with_rows) {
            let place = self.locate(view, &indices)?;
            let (bit, width) = place.number(first_lane);
            let mut granules = shadow.granules(bit, width * element.row_lanes() as u32);
            match shadow.contents(granules.clone()) {
                Contents::Defined => {}
                Contents::Poison(origin) => {
                    let first =
                        granules.find(|&it| shadow.contents(it..it + 1) != Contents::Defined);
                    let address = view.buffer().address.get();
                    let store = first.and_then(|it| self.origins.stores.get(&(address, it)));
                    let user = store.copied().unwrap_or_else(|| self.site_id());
                    let sink = format_args!("{place} of {name}");
                    return Err(self.poison_reaches_at(user, origin, sink));
                }
                Contents::Unwritten => {
                    let message = format_args!("gives {name}, whose {place} nothing has written");
                    let mistake = self.mistake(MistakeKind::Unwritten, message);
                    return Err(self.with_allocation(mistake, view));
                }
            }
        }
        Ok(())
    }
}

/// The first dimension whose index is outside it.
#[inline]
fn stray_dimension(view: &View, indices: &[i64]) -> Option<usize> {
    indices.iter().zip(view.sizes()).position(|(index, &size)| !(0..size).contains(index))
}
