//! The host's side of a buffer, which takes memory only once the host writes it.

use std::fmt;
use std::sync::Arc;

use gyre_ir_core::Type;
use gyre_ir_core::attrs::ElementsAttr;

/// The bytes that the host has of a buffer.
pub struct HostBytes(Form);

enum Form {
    Owned(Vec<u8>),
    /// So many zeros.
    Unallocated(usize),
    /// They are copied at the first write.
    Shared(Constant),
}

impl Default for HostBytes {
    fn default() -> Self {
        Self::zeros(0)
    }
}

impl fmt::Debug for HostBytes {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("HostBytes").field("len", &self.len()).finish_non_exhaustive()
    }
}

impl From<Vec<u8>> for HostBytes {
    fn from(bytes: Vec<u8>) -> Self {
        Self(Form::Owned(bytes))
    }
}

impl HostBytes {
    /// So many zeros, which take no memory until the host writes one.
    pub fn zeros(len: usize) -> Self {
        Self(Form::Unallocated(len))
    }

    pub(crate) fn shared(constant: Constant) -> Self {
        Self(Form::Shared(constant))
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        match &self.0 {
            Form::Owned(bytes) => bytes.len(),
            Form::Unallocated(len) => *len,
            Form::Shared(constant) => constant.bytes().len(),
        }
    }

    /// `None` while they are zeros that take no memory.
    #[inline]
    pub(crate) fn get(&self) -> Option<&[u8]> {
        match &self.0 {
            Form::Owned(bytes) => Some(bytes),
            Form::Unallocated(_) => None,
            Form::Shared(constant) => Some(constant.bytes()),
        }
    }

    pub(crate) fn constant(&self) -> Option<&Constant> {
        match &self.0 {
            Form::Shared(constant) => Some(constant),
            _ => None,
        }
    }

    /// Gives the zeros their memory, and says whether there was enough.
    pub(crate) fn try_allocate(&mut self) -> bool {
        if let Form::Unallocated(len) = self.0 {
            let Ok(bytes) = bytemuck::try_zeroed_vec(len) else { return false };
            self.0 = Form::Owned(bytes);
        }
        true
    }

    #[inline]
    pub(crate) fn make_mut(&mut self) -> &mut Vec<u8> {
        if !matches!(self.0, Form::Owned(_)) {
            self.make_owned();
        }
        let Form::Owned(bytes) = &mut self.0 else { unreachable!("they are owned now") };
        bytes
    }

    #[cold]
    fn make_owned(&mut self) {
        self.0 = Form::Owned(self.get().map_or_else(|| vec![0; self.len()], <[u8]>::to_vec));
    }
}

/// The first contents of a global, which all runs share.
#[derive(Clone)]
pub struct Constant(Arc<Stored>);

struct Stored {
    elements: ElementsAttr,
    /// The bytes of a buffer of some type, unless they are those of the attribute.
    arranged: Option<(Type, Vec<u8>)>,
}

/// Constants with one key have the same bytes, as long as their context lives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ConstantKey {
    address: usize,
    len: usize,
    arranged_as: Option<Type>,
}

impl fmt::Debug for Constant {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.key().fmt(f)
    }
}

impl Constant {
    pub(crate) fn new(elements: &ElementsAttr, arranged: Option<(Type, Vec<u8>)>) -> Self {
        Self(Arc::new(Stored { elements: elements.clone(), arranged }))
    }

    /// The bytes of the buffer.
    #[inline]
    pub fn bytes(&self) -> &[u8] {
        match &self.0.arranged {
            Some((_, bytes)) => bytes,
            None => self.0.elements.stored_bytes(),
        }
    }

    /// It is the same in each copy of a program, and for each shape of the same data.
    pub fn key(&self) -> ConstantKey {
        let stored = self.0.elements.stored_bytes();
        let arranged_as = self.0.arranged.as_ref().map(|(ty, _)| *ty);
        ConstantKey { address: stored.as_ptr().addr(), len: stored.len(), arranged_as }
    }
}
