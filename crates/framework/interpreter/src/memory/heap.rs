//! The beginning and the end of a buffer's life.

use std::cell::{Cell, RefCell};
use std::sync::OnceLock;

use gyre_ir_core::attrs::ElementsAttr;
use gyre_ir_core::{Attr, Handle, Op, Result, Type, Value, ensure};
use hashbrown::HashMap;

use super::buffer::{Buffer, Contents, Lifetime, Shadow, Sharing};
use super::bytes::{Constant, HostBytes};
use super::element::Element;
use super::layout::{Layout, Points};
use super::view::View;
use crate::accelerator::Residence;
use crate::assembler::Assembler;
use crate::machine::Machine;
use crate::mistake::{Mistake, MistakeKind, Outcome};
use crate::poison::Sink;
use crate::register::{Lane, ViewRegister};

/// The most elements that a buffer can have.
const MAX_ELEMENTS: i64 = i32::MAX as i64;

/// Every buffer's address is a multiple of this, which meets any usual alignment.
const ALIGNMENT: u64 = 4096;

/// Names [memory](Machine::memory) that is allocated once for all who share it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MemoryKey(Name);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Name {
    Op(usize),
    Value(usize),
    Launch,
}

impl MemoryKey {
    /// The memory whose size a launch states.
    pub const OF_LAUNCH: Self = Self(Name::Launch);

    /// The memory that an op stands for.
    pub fn of(op: Op) -> Self {
        Self(Name::Op(op.index()))
    }

    /// The memory that a value stands for.
    pub fn of_value(value: Value) -> Self {
        Self(Name::Value(value.index()))
    }
}

#[derive(Default)]
pub(crate) struct Heap {
    /// No address is used twice.
    end: u64,
    globals: HashMap<MemoryKey, View>,
    /// The memrefs that have been stored in memory, by their handles.
    stored: HashMap<u64, View>,
}

impl Heap {
    fn take_address(&mut self, bytes: usize) -> u64 {
        let address = (self.end + 1).next_multiple_of(ALIGNMENT);
        self.end = address + bytes as u64;
        address
    }
}

impl Machine<'_> {
    /// A buffer that nothing has written. It takes no memory until something does.
    ///
    /// # Errors
    /// If a size is negative, an element is before the start, or there are too many.
    pub fn allocate(
        &mut self,
        element: Element,
        layout: Layout,
        sharing: Sharing,
        lifetime: Lifetime,
    ) -> Outcome<View> {
        if let Some(size) = layout.sizes.iter().find(|size| size.is_negative()) {
            let message = format_args!("has the size {size}");
            return Err(self.mistake(MistakeKind::UndefinedBehavior, message));
        }
        let (first, last) = layout.extremes().unwrap_or((0, -1));
        if first < 0 {
            let message = format_args!("has a layout that reaches position {first} of its buffer");
            return Err(self.mistake(MistakeKind::OutOfBounds, message));
        } else if last >= MAX_ELEMENTS {
            let message = format_args!("needs more than the {MAX_ELEMENTS} elements of a buffer");
            return Err(self.mistake(MistakeKind::Resources, message));
        }
        let length = ((last + 1).cast_unsigned() * element.bits()).div_ceil(8) as usize;
        let buffer = Buffer {
            bytes: RefCell::new(HostBytes::zeros(length)),
            residence: Cell::new(Residence::Unwritten),
            replica: RefCell::new(None),
            address: Cell::new(self.heap.take_address(length)),
            sharing,
            lifetime,
            allocated_at: Some(self.loc()),
            ended_at: Cell::new(None),
            shadow: RefCell::new(Shadow::new(length, element.number_bits(), Contents::Unwritten)),
        };
        Ok(View::of(buffer, element, layout))
    }

    /// Gives a buffer its memory on the host.
    pub(crate) fn require_host_bytes(&self, view: &View) -> Outcome {
        if view.try_allocate() {
            return Ok(());
        }
        let length = view.buffer_len();
        let message = format_args!("needs {length} bytes, and there isn't that much memory");
        Err(self.with_allocation(self.mistake(MistakeKind::Resources, message), view))
    }

    /// A tensor that nothing has written yet.
    ///
    /// # Errors
    /// As [`Machine::allocate`].
    pub fn allocate_tensor(&mut self, element: Element, sizes: &[i64]) -> Outcome<View> {
        self.allocate(element, Layout::dense(sizes), Sharing::Thread, Lifetime::Static)
    }

    /// A dense tensor with the elements of a view, in a buffer of its own.
    ///
    /// # Errors
    /// As [`Machine::allocate`] and [`Machine::copy`].
    pub fn tensor_from(&mut self, view: &View) -> Outcome<View> {
        let tensor = self.allocate_tensor(view.element(), view.sizes())?;
        self.require_alive(view)?;
        if view.residence() != Residence::Unwritten {
            self.copy(view, &tensor)?;
        }
        Ok(tensor)
    }

    /// The memory of a key that the current thread sees. The first to ask for it creates it.
    ///
    /// # Errors
    /// Those of `create`.
    pub fn memory(
        &mut self,
        key: MemoryKey,
        sharing: Sharing,
        create: impl FnOnce(&mut Machine, Sharing) -> Outcome<View>,
    ) -> Outcome<View> {
        if let Some(known) = self.table(sharing).get(&key) {
            return Ok(known.clone());
        }
        let view = create(self, sharing)?;
        self.table(sharing).insert(key, view.clone());
        Ok(view)
    }

    fn table(&mut self, sharing: Sharing) -> &mut HashMap<MemoryKey, View> {
        match (sharing, &mut self.launched) {
            (Sharing::Block, Some(launched)) => &mut launched.block_memory,
            (Sharing::Thread, _) => &mut self.thread.private_memory,
            _ => &mut self.heap.globals,
        }
    }

    /// Takes in a buffer of the caller.
    pub(crate) fn adopt(&mut self, view: &View) {
        let buffer = view.buffer();
        buffer.address.set(self.heap.take_address(buffer.bytes.borrow().len()));
        buffer.ended_at.set(None);
        buffer.shadow.borrow_mut().reset();
    }

    /// Ends the life of a view's buffer. Each thread may do so for the memory of its block.
    ///
    /// # Errors
    /// If it has ended already, or the program can't end it, or not through this view.
    pub fn free(&mut self, view: &View) -> Outcome {
        let buffer = view.buffer();
        self.require_alive(view)?;
        if self.is_checked() && !view.starts_with_buffer() {
            let message = "frees a view that starts inside its buffer";
            let mistake = self.mistake(MistakeKind::UndefinedBehavior, message);
            return Err(self.with_allocation(mistake, view));
        }
        match buffer.lifetime {
            _ if buffer.sharing == Sharing::Block => return Ok(()),
            Lifetime::Manual => _ = (buffer.bytes.take(), buffer.replica.take()),
            Lifetime::Argument => {}
            _ if !self.is_checked() => return Ok(()),
            _ => {
                let message = "frees a buffer that is not the program's to free";
                let mistake = self.mistake(MistakeKind::UndefinedBehavior, message);
                return Err(self.with_allocation(mistake, view));
            }
        }
        buffer.shadow.borrow_mut().reset();
        buffer.ended_at.set(Some(self.loc()));
        Ok(())
    }

    pub(crate) fn end_locals(&mut self, locals: &[ViewRegister]) {
        for local in locals {
            if let Some(view) = self.thread.frame.views[local.0 as usize].take() {
                view.buffer().ended_at.set(Some(self.loc()));
            }
        }
    }

    /// Checks that the life of a view's buffer hasn't ended.
    ///
    /// # Errors
    /// If it has.
    #[inline]
    pub fn require_alive(&self, view: &View) -> Outcome {
        let Some(ended_at) = view.buffer().ended_at.get() else { return Ok(()) };
        let (message, note) = match view.buffer().lifetime {
            Lifetime::Automatic => ("uses a buffer whose scope has ended", "the scope ends here"),
            _ => ("uses a buffer that has been freed", "it is freed here"),
        };
        let mistake = self.mistake(MistakeKind::UseAfterFree, message);
        Err(self.with_allocation(mistake.note_at(self.context(), ended_at, note), view))
    }

    #[cold]
    pub(crate) fn with_allocation(&self, mistake: Mistake, view: &View) -> Mistake {
        match view.buffer().allocated_at {
            Some(loc) => mistake.note_at(self.context(), loc, "the buffer comes from here"),
            None => mistake,
        }
    }

    /// The number that stands for a memref as an element of another.
    pub(crate) fn handle_of(&mut self, view: View) -> Lane {
        let handle = view.identity();
        self.heap.stored.insert(handle, view);
        Lane::new(handle)
    }

    pub(crate) fn view_of(&self, handle: Lane) -> Outcome<View> {
        let view = self.heap.stored.get(&self.require_defined(handle, Sink::Address)?).cloned();
        view.ok_or_else(|| self.mistake(MistakeKind::Unwritten, "reads a memref that isn't there"))
    }
}

impl Assembler<'_> {
    /// What creates a memref or a tensor of a static type, for [`Machine::memory`]. Without
    /// `contents`, nothing has written it.
    ///
    /// # Errors
    /// If the type has a dynamic number or no strides, or the contents aren't dense numbers.
    pub fn initialized_memory(
        &self,
        op: Op,
        ty: Type,
        contents: Option<Attr>,
        lifetime: Lifetime,
    ) -> Result<impl Fn(&mut Machine, Sharing) -> Outcome<View> + Send + Sync + use<>> {
        let ir = self.ir();
        let element = ty.element(ir).and_then(|element| Element::of(ir, element));
        let Some((element, layout)) = element.zip(Layout::of_type(ir, ty, &[], &[])) else {
            return Err(op.error(ir, "needs a buffer with a static shape and static strides"));
        };
        let contents = contents.map(|contents| contents.densified(ir));
        let is_dense = contents.is_none_or(|contents| contents.is::<ElementsAttr>(ir));
        ensure!(ir, op, is_dense, "needs contents that are written out as dense numbers");
        let constant = OnceLock::new();
        Ok(move |machine: &mut Machine, sharing| {
            let view = machine.allocate(element, layout.clone(), sharing, lifetime)?;
            if let Some(elements) = contents.and_then(|it| it.get(machine.context())) {
                initialize(&view, constant.get_or_init(|| arrange(elements, &view, ty)));
            }
            Ok(view)
        })
    }
}

/// The bytes that a new buffer of a type has with some elements.
fn arrange(elements: &ElementsAttr, view: &View, ty: Type) -> Constant {
    let is_stored_so = view.is_whole_buffer()
        && !elements.is_splat()
        && elements.stored_bytes().len() as u64 == view.buffer_len();
    if is_stored_so {
        return Constant::new(elements, None);
    }
    let (buffer, element) = (view.buffer(), view.element());
    let width = element.number_bits();
    for (index, indices) in (0..).zip(Points::of(view.sizes())) {
        let start = view.bit_of(view.layout().position(&indices)).expect("it was allocated so");
        let bytes = elements.bytes(index);
        for (lane, number) in (0..).zip(bytes.chunks(bytes.len() / element.lanes())) {
            let bits = number.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte));
            buffer.store(start + element.lane_start(lane), width, bits);
        }
    }
    let bytes = std::mem::take(buffer.bytes.borrow_mut().make_mut());
    Constant::new(elements, Some((ty, bytes)))
}

fn initialize(view: &View, constant: &Constant) {
    let buffer = view.buffer();
    buffer.bytes.replace(HostBytes::shared(constant.clone()));
    view.set_residence(Residence::Host);
    buffer.shadow.borrow_mut().reset();
}
