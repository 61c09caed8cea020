//! 32-bit handles, the arenas that they address, and dense maps keyed by them.

use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

/// A small integer that names something stored elsewhere.
pub trait Handle: Copy {
    /// The handle's position in dense tables.
    fn index(self) -> usize;
}

/// A handle that this crate hands out.
pub(crate) trait Allocated: Handle {
    fn from_index(index: usize) -> Self;
}

/// Set in every handle. A handle is then never zero, so an `Option` of it takes 32 bits too.
pub(crate) const MARK: u32 = 1 << 31;

/// Declares a handle.
macro_rules! handle {
    ($(#[$doc:meta])* $visibility:vis $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, Hash)]
        $visibility struct $name(std::num::NonZeroU32);

        impl $name {
            #[inline]
            pub(crate) const fn at(index: usize) -> Self {
                debug_assert!(index < $crate::handle::MARK as usize);
                Self(std::num::NonZeroU32::new(index as u32 | $crate::handle::MARK).unwrap())
            }
        }

        impl $crate::handle::Handle for $name {
            #[inline]
            fn index(self) -> usize {
                (self.0.get() & !$crate::handle::MARK) as usize
            }
        }

        impl $crate::handle::Allocated for $name {
            #[inline]
            fn from_index(index: usize) -> Self {
                Self::at(index)
            }
        }

        impl std::fmt::Debug for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                write!(f, "{}{}", stringify!($name), $crate::handle::Handle::index(*self))
            }
        }
    };
}
pub(crate) use handle;

/// Append-only storage that hands out a handle per item.
pub(crate) struct Arena<H, T> {
    items: Vec<T>,
    handle: PhantomData<H>,
}

impl<H: Allocated, T> Arena<H, T> {
    pub(crate) fn new() -> Self {
        Self { items: Vec::new(), handle: PhantomData }
    }

    /// The handle that the next item will get.
    #[inline]
    pub(crate) fn next_handle(&self) -> H {
        assert!(self.items.len() < MARK as usize, "an arena holds fewer than 2^31 items");
        H::from_index(self.items.len())
    }

    #[inline]
    pub(crate) fn push(&mut self, item: T) -> H {
        let handle = self.next_handle();
        self.items.push(item);
        handle
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.items.len()
    }

    pub(crate) fn reserve(&mut self, additional: usize) {
        self.items.reserve(additional);
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        move_to_fit(&mut self.items);
    }
}

/// Moves items to memory of about their size. Shrinking in place would leave a small hole behind,
/// where this leaves one that the next list of the kind fits.
pub(crate) fn move_to_fit<T>(items: &mut Vec<T>) {
    /// Enough for the op that will hold the others.
    const SPARE: usize = 8;
    let mut fitting = Vec::with_capacity(items.len() + SPARE);
    fitting.append(items);
    *items = fitting;
}

impl<H: Handle, T> Index<H> for Arena<H, T> {
    type Output = T;

    #[inline]
    fn index(&self, handle: H) -> &T {
        &self.items[handle.index()]
    }
}

impl<H: Handle, T> IndexMut<H> for Arena<H, T> {
    #[inline]
    fn index_mut(&mut self, handle: H) -> &mut T {
        &mut self.items[handle.index()]
    }
}

/// A map from every handle to a value, which is `T::default()` until it is written.
///
/// Access is one array lookup; memory is proportional to the largest handle written.
#[derive(Clone, Debug)]
pub struct HandleMap<H, T> {
    items: Vec<T>,
    default: T,
    handle: PhantomData<H>,
}

impl<H, T: Default> Default for HandleMap<H, T> {
    fn default() -> Self {
        Self { items: Vec::new(), default: T::default(), handle: PhantomData }
    }
}

impl<H: Handle, T: Default> HandleMap<H, T> {
    /// A map in which every handle has the default value.
    pub fn new() -> Self {
        Self::default()
    }

    /// Gives every handle the default value again, and keeps the memory.
    pub fn clear(&mut self) {
        self.items.clear();
    }

    #[cold]
    fn grow_past(&mut self, index: usize) -> &mut T {
        self.items.resize_with((index + 1).next_multiple_of(64), T::default);
        &mut self.items[index]
    }
}

impl<H: Handle, T> Index<H> for HandleMap<H, T> {
    type Output = T;

    #[inline]
    fn index(&self, handle: H) -> &T {
        self.items.get(handle.index()).unwrap_or(&self.default)
    }
}

impl<H: Handle, T: Default> IndexMut<H> for HandleMap<H, T> {
    #[inline]
    fn index_mut(&mut self, handle: H) -> &mut T {
        let index = handle.index();
        if index < self.items.len() { &mut self.items[index] } else { self.grow_past(index) }
    }
}

/// A [`HandleMap`] for a small part of an [`Ir`](crate::Ir), such as one module of many.
///
/// Access is two array lookups; only pages of handles that have been written take memory.
#[derive(Clone, Debug)]
pub struct PagedMap<H, T> {
    /// Where each page starts in `items`. Pages never written share the first, which stays blank.
    pages: Vec<u32>,
    items: Vec<T>,
    handle: PhantomData<H>,
}

const PAGE: usize = 128;

impl<H, T: Clone + Default> Default for PagedMap<H, T> {
    fn default() -> Self {
        Self { pages: Vec::new(), items: vec![T::default(); PAGE], handle: PhantomData }
    }
}

impl<H, T: Clone + Default> PagedMap<H, T> {
    /// Gives every handle the default value again, and keeps the memory.
    pub fn clear(&mut self) {
        self.pages.clear();
        self.items.truncate(PAGE);
    }

    #[cold]
    fn add_page(&mut self, page: usize) -> u32 {
        self.pages.resize(self.pages.len().max(page + 1), 0);
        self.pages[page] = self.items.len() as u32;
        self.items.resize(self.items.len() + PAGE, T::default());
        self.pages[page]
    }
}

impl<H: Handle, T> Index<H> for PagedMap<H, T> {
    type Output = T;

    #[inline]
    fn index(&self, handle: H) -> &T {
        let index = handle.index();
        let start = self.pages.get(index / PAGE).copied().unwrap_or(0);
        &self.items[start as usize + index % PAGE]
    }
}

impl<H: Handle, T: Clone + Default> IndexMut<H> for PagedMap<H, T> {
    #[inline]
    fn index_mut(&mut self, handle: H) -> &mut T {
        let index = handle.index();
        let start = match self.pages.get(index / PAGE) {
            Some(&start) if start != 0 => start,
            _ => self.add_page(index / PAGE),
        };
        &mut self.items[start as usize + index % PAGE]
    }
}
