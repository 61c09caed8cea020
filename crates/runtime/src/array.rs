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

/// For a smaller array, a copy on the host costs less than another submission.
pub(crate) const LARGE_BYTES: usize = 1 << 20;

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
    ///
    /// # Errors
    /// If the contents are [lost](Error::Lost).
    pub fn device(&self) -> Result<Option<Device>, Error> {
        self.with_buffer(|_, buffer| {
            require_intact(buffer)?;
            let is_there = matches!(buffer.residence(), Residence::Device | Residence::Both);
            Ok(device_of(buffer).filter(|device| is_there && !device.is_lost()))
        })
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
    /// If the contents are on a device that fails, or the host has no room for them.
    pub fn read<R>(&self, look: impl FnOnce(&View) -> R) -> Result<R, Error> {
        self.with_buffer(|storage, buffer| {
            storage.fetch(buffer)?;
            Ok(look(&self.view_of(buffer, self.element)))
        })
    }

    /// An array with the same contents in a buffer of its own. Contents that only a device has are
    /// copied there.
    ///
    /// # Errors
    /// As [`Array::read`].
    #[expect(clippy::missing_panics_doc, reason = "a lent buffer has no element")]
    pub fn deep_copy(&self) -> Result<Self, Error> {
        let copy = self.with_buffer(|storage, buffer| match storage.sole_holder(buffer)? {
            Some(workspaces) => workspaces.duplicate(buffer).map_err(Error::from),
            None => {
                let mut bytes = zeros_on_host(buffer.buffer_len())?;
                storage.copy_to(buffer, &mut bytes)?;
                let copy = View::new(bytes, self.element, buffer.layout().clone());
                Ok(copy.expect("the layout is empty").into())
            }
        })?;
        Ok(Self { storage: copy.storage, ..self.clone() })
    }

    /// Copies all bytes of its buffer, if there are just so many and the view suits. Otherwise it
    /// returns `false`. Unlike [`Array::read`], it leaves no other copy of a large one.
    pub(crate) fn copy_buffer_if(
        &self,
        suits: impl FnOnce(&View) -> bool,
        target: &mut [u8],
    ) -> Result<bool, Error> {
        self.with_buffer(|storage, buffer| {
            let has_length = buffer.buffer_len() == target.len() as u64;
            if !has_length || !suits(&self.view_of(buffer, self.element)) {
                return Ok(false);
            }
            storage.copy_to(buffer, target).map(|()| true)
        })
    }

    /// Whether another handle has its buffer.
    pub(crate) fn is_shared(&self) -> bool {
        Arc::strong_count(&self.storage) > 1
    }

    fn with_buffer<R>(&self, work: impl FnOnce(&Storage, &View) -> R) -> R {
        let mut storage = lock(&self.storage);
        let buffer = storage.lend(self.element);
        let result = work(&storage, &buffer);
        storage.take_back(&buffer);
        result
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
        if !buffer.try_allocate() {
            return Err(Error::no_room_on_host(buffer.buffer_len()));
        }
        match self.sole_holder(buffer)? {
            Some(workspaces) => Ok(workspaces.with(|workspace| workspace.fetch(buffer))??),
            None => Ok(()),
        }
    }

    /// Copies the bytes of the lent buffer from wherever they are.
    fn copy_to(&self, buffer: &View, target: &mut [u8]) -> Result<(), Error> {
        if target.len() >= LARGE_BYTES
            && let Some(workspaces) = self.sole_holder(buffer)?
        {
            return Ok(workspaces.with(|workspace| workspace.download(buffer, target))??);
        }
        self.fetch(buffer)?;
        target.copy_from_slice(&buffer.buffer_bytes());
        Ok(())
    }

    /// Workspaces on the device that has the lent buffer's contents, unless the host has them too.
    fn sole_holder(&self, buffer: &View) -> Result<Option<Arc<Workspaces>>, Error> {
        require_intact(buffer)?;
        let Some(device) = device_of(buffer).filter(|_| buffer.residence() == Residence::Device)
        else {
            return Ok(None);
        };
        let known = self.workspaces.upgrade().filter(|known| known.device == device);
        Ok(Some(known.unwrap_or_else(|| Arc::new(Workspaces::new(&device)))))
    }
}

/// So many zeros, which take no memory until they are written.
pub(crate) fn zeros_on_host(bytes: u64) -> Result<Vec<u8>, Error> {
    let zeros = usize::try_from(bytes).ok().and_then(|len| bytemuck::try_zeroed_vec(len).ok());
    zeros.ok_or_else(|| Error::no_room_on_host(bytes))
}

pub(crate) fn require_intact(buffer: &View) -> Result<(), Error> {
    let is_lost = buffer.residence() == Residence::Device
        && device_of(buffer).is_none_or(|device| device.is_lost());
    if is_lost { Err(Error::Lost) } else { Ok(()) }
}
