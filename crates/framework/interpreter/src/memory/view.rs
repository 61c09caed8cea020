//! The value of a memref or a tensor.

use std::cell::{Ref, RefMut};
use std::fmt;
use std::ops::Range;
use std::rc::Rc;

use gyre_ir_core::Loc;

use super::buffer::{Buffer, Lifetime};
use super::bytes::{Constant, HostBytes};
use super::element::Element;
use super::layout::{Layout, Points};
use crate::accelerator::{Replica, Residence};

/// Some elements of a buffer. A copy of a view shares the buffer.
///
/// A tensor is a view too, of a buffer that nothing writes for as long as the tensor is used.
#[derive(Clone)]
pub struct View(Rc<Parts>);

struct Parts {
    buffer: Rc<Buffer>,
    /// The bit of the buffer at which element number 0 lies.
    base: u64,
    /// The offset in the layout of the buffer's first view.
    first_offset: i64,
    element: Element,
    layout: Layout,
}

impl fmt::Debug for View {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Parts { element, layout, .. } = &*self.0;
        f.debug_struct("View").field("element", element).field("layout", layout).finish()
    }
}

impl View {
    /// A view of some bytes, to pass to a function. `None` if the layout reaches outside them.
    ///
    /// ```
    /// use gyre_interpreter::{Element, Format, Layout, View};
    ///
    /// let bytes = Element::number(Format::signless(8));
    /// let matrix = View::new(vec![1, 2, 3, 4], bytes, Layout::dense(&[2, 2])).unwrap();
    /// let column = Layout { offset: 1, sizes: [2][..].into(), strides: [2][..].into() };
    /// assert_eq!(Vec::from_iter(matrix.with_layout(column).numbers()), [2, 4]);
    /// ```
    pub fn new(bytes: Vec<u8>, element: Element, layout: Layout) -> Option<Self> {
        Self::of_bytes(bytes.into(), element, layout)
    }

    /// As [`View::new`], for bytes that were [taken](View::take_buffer_bytes) from a buffer.
    pub fn of_bytes(bytes: HostBytes, element: Element, layout: Layout) -> Option<Self> {
        let buffer = Buffer::of_caller(bytes, element.number_bits());
        let has_rank = layout.sizes.len() == layout.strides.len();
        Some(Self::of(buffer, element, layout)).filter(|view| has_rank && view.is_inside_buffer())
    }

    pub(crate) fn of(buffer: Buffer, element: Element, layout: Layout) -> Self {
        let first_offset = layout.offset;
        Self(Rc::new(Parts { buffer: Rc::new(buffer), base: 0, first_offset, element, layout }))
    }

    /// Gives the buffer its memory on the host, and says whether there was enough. Without this,
    /// the first use of its bytes does so, and ends the process if there isn't.
    pub fn try_allocate(&self) -> bool {
        self.buffer().bytes.borrow_mut().try_allocate()
    }

    /// The same elements of a copy of the buffer.
    #[must_use]
    pub fn deep_copy(&self) -> Self {
        let Parts { base, first_offset, element, ref layout, .. } = *self.0;
        let buffer =
            Rc::new(Buffer::of_caller(self.buffer_bytes().to_vec().into(), element.number_bits()));
        Self(Rc::new(Parts { buffer, base, first_offset, element, layout: layout.clone() }))
    }

    /// Other elements of the same buffer.
    #[must_use]
    pub fn with_layout(&self, layout: Layout) -> Self {
        self.reinterpreted(0, self.0.element, layout)
    }

    /// The same buffer as elements of another type, which count from some bytes further on.
    #[must_use]
    pub fn reinterpreted(&self, byte_shift: u64, element: Element, layout: Layout) -> Self {
        let base = self.0.base.saturating_add(byte_shift.saturating_mul(8));
        let first_offset = self.0.first_offset;
        Self(Rc::new(Parts {
            buffer: Rc::clone(&self.0.buffer),
            base,
            first_offset,
            element,
            layout,
        }))
    }

    /// The type of its elements.
    #[inline]
    pub fn element(&self) -> Element {
        self.0.element
    }

    /// Where its elements are.
    #[inline]
    pub fn layout(&self) -> &Layout {
        &self.0.layout
    }

    /// The size of each dimension.
    #[inline]
    pub fn sizes(&self) -> &[i64] {
        &self.0.layout.sizes
    }

    /// What the program sees as the address of element number 0.
    pub fn address(&self) -> u64 {
        self.0.buffer.address.get().wrapping_add(self.0.base / 8)
    }

    /// All bytes of its buffer. They must be let go before a function runs on the buffer.
    pub fn buffer_bytes(&self) -> Ref<'_, [u8]> {
        let bytes = &self.0.buffer.bytes;
        if bytes.borrow().get().is_none() {
            bytes.borrow_mut().make_mut();
        }
        Ref::map(bytes.borrow(), |bytes| bytes.get().unwrap_or_default())
    }

    /// As [`View::buffer_bytes`], to change them.
    pub fn buffer_bytes_mut(&self) -> RefMut<'_, [u8]> {
        RefMut::map(self.0.buffer.bytes.borrow_mut(), |bytes| &mut bytes.make_mut()[..])
    }

    /// Moves the bytes out of its buffer, which is then empty.
    pub fn take_buffer_bytes(&self) -> HostBytes {
        self.0.buffer.bytes.take()
    }

    /// How many bytes its buffer has.
    pub fn buffer_len(&self) -> u64 {
        self.0.buffer.bytes.borrow().len() as u64
    }

    /// How the life of its buffer ends.
    pub fn lifetime(&self) -> Lifetime {
        self.0.buffer.lifetime
    }

    /// The op that has allocated its buffer, unless a caller did.
    pub fn allocated_at(&self) -> Option<Loc> {
        self.0.buffer.allocated_at
    }

    /// The contents of its buffer, if that is a constant of the program that nothing has changed.
    pub fn constant(&self) -> Option<Constant> {
        if self.lifetime() != Lifetime::Constant || self.residence() != Residence::Host {
            return None;
        }
        self.0.buffer.bytes.borrow().constant().cloned()
    }

    /// Whether two views are of one buffer.
    pub fn shares_buffer(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0.buffer, &other.0.buffer)
    }

    /// Whether there is no other view of its buffer, and no copy of this one.
    pub(crate) fn is_unique(&self) -> bool {
        Rc::strong_count(&self.0) == 1 && Rc::strong_count(&self.0.buffer) == 1
    }

    /// The byte of its buffer at which element number 0 lies.
    pub fn byte_shift(&self) -> u64 {
        self.0.base / 8
    }

    /// The bytes of its buffer from its first element to its last. What is outside is left out.
    pub fn byte_range(&self) -> Range<u64> {
        let Some((first, last)) = self.layout().extremes() else { return 0..0 };
        let bit = |position: i128| {
            let bit = i128::from(self.0.base) + position * i128::from(self.0.element.bits());
            bit.clamp(0, self.0.buffer.len_in_bits().into()) as u64
        };
        bit(first.into()) / 8..bit(i128::from(last) + 1).div_ceil(8)
    }

    /// Whether its elements fill its buffer, in row-major order.
    pub fn is_whole_buffer(&self) -> bool {
        let bits = self.layout().count().saturating_mul(self.0.element.bits());
        bits == self.0.buffer.len_in_bits() && self.is_block()
    }

    /// Whether it is all of its [`View::byte_range`], in row-major order.
    pub(crate) fn is_block(&self) -> bool {
        let has_whole_bytes = self.0.element.bits().is_multiple_of(8);
        has_whole_bytes && self.layout().is_contiguous() && self.is_inside_buffer()
    }

    /// Where the current contents of its buffer are. The other methods see only the host's bytes.
    #[inline]
    pub fn residence(&self) -> Residence {
        self.0.buffer.residence.get()
    }

    /// Says where the current contents of its buffer are.
    #[inline]
    pub fn set_residence(&self, residence: Residence) {
        self.0.buffer.residence.set(residence);
    }

    /// The replica of its buffer.
    pub fn replica(&self) -> RefMut<'_, Option<Replica>> {
        self.0.buffer.replica.borrow_mut()
    }

    /// The bits of each number of each element, in row-major order. Those outside the buffer are 0.
    pub fn numbers(&self) -> impl Iterator<Item = u64> {
        let (element, width) = (self.element(), self.element().number_bits());
        Points::of(self.sizes()).flat_map(move |indices| {
            let start = self.bit_of(self.layout().position(&indices));
            (0..element.lanes()).map(move |lane| {
                let load = |start| self.buffer().load(start + element.lane_start(lane), width);
                element.decode(start.map_or(0, load))
            })
        })
    }

    /// Whether each of its elements is in its buffer.
    pub fn is_inside_buffer(&self) -> bool {
        let extremes = self.layout().extremes();
        extremes.is_none_or(|(first, last)| self.bit_of(first).and(self.bit_of(last)).is_some())
    }

    /// Where the element of a number starts, if all of it is in the buffer.
    #[inline]
    pub(crate) fn bit_of(&self, position: i64) -> Option<u64> {
        let size = self.0.element.bits();
        let bit = self.0.base.checked_add_signed(position.checked_mul(size.cast_signed())?)?;
        (bit.checked_add(size)? <= self.0.buffer.len_in_bits()).then_some(bit)
    }

    #[inline]
    pub(crate) fn buffer(&self) -> &Buffer {
        &self.0.buffer
    }

    /// Whether it starts where its buffer does, or where the first view of that did.
    pub(crate) fn starts_with_buffer(&self) -> bool {
        self.0.base == 0 && [0, self.0.first_offset].contains(&self.0.layout.offset)
    }

    /// A number that no other view has while this one lives.
    pub(crate) fn identity(&self) -> u64 {
        Rc::as_ptr(&self.0).addr() as u64
    }
}
