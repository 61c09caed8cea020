//! Arrays that stay on a device between calls.

use std::fmt;
use std::sync::{Arc, Mutex, Weak};

use gyre_interpreter::{Element, HostBytes, Layout, Replica, Residence, View};
use gyre_ir_core::types::constraints::is_memref;
use gyre_ir_core::{Context, Type};
use gyre_runner::Device;

use crate::device::{Workspaces, device_of};
use crate::value::{are_compatible, element_type};
use crate::{Error, Scalar, lock};

/// A memref or a tensor. Its contents stay where they were last written, until they are read.
///
/// A clone is another handle to the same elements. Threads may share it, and calls that take it
/// then run one after another.
#[derive(Clone)]
pub struct Array {
    pub(crate) storage: Arc<Mutex<Storage>>,
    byte_shift: u64,
    element: Element,
    layout: Layout,
}

/// A buffer while no call has it.
#[derive(Default)]
pub(crate) struct Storage {
    bytes: HostBytes,
    residence: Residence,
    replica: Option<Replica>,
    /// Those of the last program that had it, which save making new ones for a read.
    workspaces: Weak<Workspaces>,
}

impl fmt::Debug for Array {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Array")
            .field("element", &self.element)
            .field("shape", &self.shape())
            .finish()
    }
}

impl Array {
    /// An array of some numbers, row by row.
    ///
    /// # Panics
    /// If the shape has another count.
    pub fn new<T: Scalar>(numbers: &[T], shape: &[usize]) -> Self {
        assert_eq!(numbers.len(), shape.iter().product(), "the shape is {shape:?}");
        let layout = Layout::dense(&Vec::from_iter(shape.iter().map(|&size| size as i64)));
        let bytes = bytemuck::cast_slice(numbers).to_vec();
        View::new(bytes, Element::number(T::FORMAT), layout).expect("they fill it").into()
    }

    /// Another array with the elements that a view has of its buffer.
    pub(crate) fn like(view: &View, storage: Arc<Mutex<Storage>>) -> Self {
        let (element, layout) = (view.element(), view.layout().clone());
        Self { storage, byte_shift: view.byte_shift(), element, layout }
    }

    /// The size of each dimension.
    pub fn shape(&self) -> &[i64] {
        &self.layout.sizes
    }

    /// The type of its elements.
    pub fn element(&self) -> Element {
        self.element
    }

    /// Whether it can be an argument of a type as it is.
    pub fn has_type(&self, cx: &Context, ty: Type) -> bool {
        let (own, element) = (self.element, element_type(cx, ty));
        let is_alike = Element::of(cx, element).is_some_and(|wanted| {
            let is_stored_alike =
                are_compatible(own.format(), wanted.format()) && own.bits() == wanted.bits();
            own.lanes() == wanted.lanes() && (is_stored_alike || own.format() == wanted.format())
        });
        let has_layout = self.layout.disagreement(cx, ty).is_none()
            && (is_memref(cx, ty) || self.layout.offset == 0 && self.layout.is_contiguous());
        element != ty && is_alike && has_layout
    }

    /// Whether its numbers follow each other from the start of its buffer.
    pub(crate) fn is_dense(&self) -> bool {
        let numbers = self.element.lanes() as u64 * u64::from(self.element.number_bits());
        let is_at_start = self.byte_shift == 0 && self.layout.offset == 0;
        is_at_start && self.layout.is_contiguous() && self.element.bits() == numbers
    }

    /// Other elements of the same buffer.
    pub(crate) fn reinterpreted(&self, element: Element, layout: Layout) -> Self {
        Self { element, layout, ..self.clone() }
    }

    /// The device that has its current contents, if any has. This waits for a call that has it.
    pub fn device(&self) -> Option<Device> {
        let mut storage = lock(&self.storage);
        let buffer = storage.lend(self.element);
        let is_there = matches!(buffer.residence(), Residence::Device | Residence::Both);
        let device = device_of(&buffer).filter(|_| is_there);
        storage.take_back(&buffer);
        device
    }

    /// Whether both are views of one buffer.
    pub fn shares_buffer(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.storage, &other.storage)
    }

    /// Its numbers, row by row.
    ///
    /// # Errors
    /// If they are on a device that fails.
    ///
    /// # Panics
    /// If they are of another type.
    pub fn to_vec<T: Scalar>(&self) -> Result<Vec<T>, Error> {
        let format = self.element.format();
        assert!(are_compatible(format, T::FORMAT), "the array holds {format:?}");
        self.read(|view| {
            let is_plain =
                view.is_whole_buffer() && view.element().bits() == 8 * size_of::<T>() as u64;
            match is_plain {
                true => bytemuck::pod_collect_to_vec(&view.buffer_bytes()),
                false => view.numbers().map(T::from_bits).collect(),
            }
        })
    }

    /// Lets a function see the array on the host. It must not use this array, nor keep the view.
    ///
    /// # Errors
    /// If the contents are on a device that fails.
    pub fn read<R>(&self, look: impl FnOnce(&View) -> R) -> Result<R, Error> {
        let mut storage = lock(&self.storage);
        let buffer = storage.lend(self.element);
        let seen = storage.fetch(&buffer).map(|()| look(&self.view_of(&buffer, self.element)));
        storage.take_back(&buffer);
        seen
    }

    /// An array with the same contents in a buffer of its own.
    ///
    /// # Errors
    /// As [`Array::read`].
    pub fn deep_copy(&self) -> Result<Self, Error> {
        self.read(|view| view.deep_copy().into())
    }

    /// Its elements in the buffer that its storage has lent.
    pub(crate) fn view_of(&self, buffer: &View, element: Element) -> View {
        buffer.reinterpreted(self.byte_shift, element, self.layout.clone())
    }
}

/// Takes the view's buffer, which is then empty.
impl From<View> for Array {
    fn from(view: View) -> Self {
        let mut storage = Storage::default();
        storage.take_back(&view);
        Self::like(&view, Arc::new(Mutex::new(storage)))
    }
}

impl Storage {
    /// Moves the contents into a buffer of the interpreter, and gives an empty view of that.
    pub fn lend(&mut self, element: Element) -> View {
        let buffer = View::of_bytes(std::mem::take(&mut self.bytes), element, Layout::dense(&[0]));
        let buffer = buffer.expect("no element is outside");
        buffer.set_residence(std::mem::take(&mut self.residence));
        *buffer.replica() = self.replica.take();
        buffer
    }

    pub fn take_back(&mut self, buffer: &View) {
        self.bytes = buffer.take_buffer_bytes();
        self.residence = buffer.residence();
        self.replica = buffer.replica().take();
    }

    pub fn set_workspaces(&mut self, workspaces: Option<&Arc<Workspaces>>) {
        self.workspaces = workspaces.map_or_else(Weak::new, Arc::downgrade);
    }

    /// Makes the host's bytes of the lent buffer current.
    pub fn fetch(&self, buffer: &View) -> Result<(), Error> {
        require_intact(buffer)?;
        let Some(device) = device_of(buffer).filter(|_| buffer.residence() == Residence::Device)
        else {
            return Ok(());
        };
        let known = self.workspaces.upgrade().filter(|known| known.device == device);
        let workspaces = known.unwrap_or_else(|| Arc::new(Workspaces::new(&device)));
        Ok(workspaces.with(|workspace| workspace.fetch(buffer))??)
    }
}

pub(crate) fn require_intact(buffer: &View) -> Result<(), Error> {
    let is_lost = buffer.residence() == Residence::Device && buffer.replica().is_none();
    if is_lost { Err(Error::Lost) } else { Ok(()) }
}
