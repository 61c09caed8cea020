//! Writing all outputs or none, and never over an input, a source or each other.

mod form;
mod place;
#[cfg(unix)]
mod signals;
mod staging;

use std::collections::{HashMap, HashSet};
use std::fmt::Write as _;
use std::fs::{File, Permissions};
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf, is_separator};

use file_id::{FileId, get_file_id};

use self::form::has_ending;
pub use self::form::{Form, Root, SPLIT_MARKER};
use self::place::{Place, Resolver, STANDARD_ERROR, STANDARD_OUTPUT};
use crate::failure::{Failure, Result};

/// The outputs of a command. Until they are committed, no file changes, and dropping them removes
/// all that was made for them. A process has one set at a time.
pub struct Outputs {
    inputs: HashSet<FileId>,
    resolver: Resolver,
    count: usize,
    /// The number of the output at each place.
    taken: HashMap<Place, usize>,
    /// The existing files that outputs replace, and those that descriptors lead to.
    replaced: HashMap<FileId, usize>,
    held_open: HashMap<FileId, usize>,
}

/// An output that may be written.
pub struct Output {
    /// As the user wrote it.
    pub path: PathBuf,
    place: Place,
    /// Those of the file that it replaces.
    permissions: Option<Permissions>,
    /// The number of an earlier output that goes to the same file.
    pub clashes_with: Option<usize>,
}

impl Outputs {
    pub fn new<'a>(inputs: impl IntoIterator<Item = &'a Path>) -> Self {
        let id =
            |path: &Path| regular_file_id(if path == "-" { "/dev/stdin".as_ref() } else { path });
        Self {
            inputs: inputs.into_iter().filter_map(id).collect(),
            resolver: Resolver::default(),
            count: 0,
            taken: HashMap::new(),
            replaced: HashMap::new(),
            held_open: HashMap::new(),
        }
    }

    /// This comes first: until a folder exists, nobody can tell where a path through it leads.
    pub fn create_folder(&self, folder: &Path) -> Result {
        staging::create_folder(folder).map_err(|error| Failure::io("create", folder, &error))
    }

    /// Adds an output, or standard output for `-`. Outputs are numbered from 0.
    pub fn add(&mut self, path: &Path, form: Form) -> Result<Output> {
        let failure = |error| Failure::io("write", path, &error);
        if path.to_string_lossy().ends_with(is_separator) {
            return Err(failure(io::ErrorKind::IsADirectory.into()));
        }
        let (place, existing) = self.resolver.resolve(path).map_err(failure)?;
        let id = regular_file_id(&place.path());
        let is_input = id.is_some_and(|id| self.inputs.contains(&id));
        let is_in_place =
            is_input && matches!(form, Form::Transformed(_)) && matches!(place, Place::File(_));
        if is_input && !is_in_place {
            return Err(would_replace(path, "an input"));
        } else if form.is_binary() && is_terminal(&place) {
            return Err(Failure::message("a binary can't be written to a terminal; use -o FILE"));
        }
        if let Place::File(file) = &place
            && !is_in_place
        {
            if [path, file].iter().any(|name| has_ending(name, "mlir")) && !form.is_mlir() {
                let message = format_args!("only MLIR text can be written to {}", file.display());
                return Err(Failure::message(message).note("choose another place with -o"));
            } else if existing.is_some() && form.would_replace_source(file).map_err(failure)? {
                return Err(would_replace(path, "a source").note("or remove that file first"));
            }
        }
        let clashes_with = self.take(&place, id);
        let permissions = existing.map(|existing| existing.permissions());
        Ok(Output { path: path.to_owned(), place, permissions, clashes_with })
    }

    /// Gives a place to the next output, and returns the output that had it before.
    fn take(&mut self, place: &Place, id: Option<FileId>) -> Option<usize> {
        let number = self.count;
        self.count += 1;
        // Some file systems don't tell upper case from lower.
        let key = match place {
            Place::File(path) => Place::File(path.to_string_lossy().to_lowercase().into()),
            other => other.clone(),
        };
        if let Some(other) = self.taken.insert(key, number) {
            return Some(other);
        }
        // Two hard links may both be replaced, since each becomes a file of its own.
        let (alike, others) = match place {
            Place::File(_) => (&mut self.replaced, &self.held_open),
            _ => (&mut self.held_open, &self.replaced),
        };
        alike.insert(id?, number);
        others.get(&id?).copied()
    }

    /// Puts all that was written in its place.
    pub fn commit(self) -> Result {
        staging::commit()
    }
}

impl Drop for Outputs {
    fn drop(&mut self) {
        staging::discard();
    }
}

impl Output {
    /// Whether writing takes effect at once, and can't be taken back.
    pub fn is_stream(&self) -> bool {
        !matches!(self.place, Place::File(_))
    }

    /// Lets `fill` write the contents.
    pub fn write(&self, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result {
        let written = self.open().and_then(|mut out| fill(&mut out).and_then(|()| out.flush()));
        unless_closed(written).map_err(|error| Failure::io("write", &self.path, &error))
    }

    fn open(&self) -> io::Result<Box<dyn Write>> {
        Ok(match &self.place {
            Place::File(destination) => {
                let file = staging::create_file(destination)?;
                if let Some(permissions) = &self.permissions {
                    file.set_permissions(permissions.clone())?;
                }
                Box::new(file)
            }
            Place::Descriptor(STANDARD_OUTPUT) => Box::new(io::stdout().lock()),
            // Without a lock, since other threads may log while the contents are made.
            Place::Descriptor(STANDARD_ERROR) => Box::new(io::stderr()),
            other => Box::new(File::options().append(true).open(other.path())?),
        })
    }
}

fn regular_file_id(path: &Path) -> Option<FileId> {
    if path.is_file() { get_file_id(path).ok() } else { None }
}

fn would_replace(path: &Path, what: &str) -> Failure {
    let message = format_args!("the output {} would replace {what}", path.display());
    Failure::message(message).note("choose another place with -o")
}

fn is_terminal(place: &Place) -> bool {
    match place {
        Place::Descriptor(STANDARD_OUTPUT) => io::stdout().is_terminal(),
        Place::File(_) => false,
        // Opening a named pipe and closing it again would end its reader's input.
        _ => place.path().canonicalize().is_ok_and(|path| {
            let open = || File::options().write(true).open(&path);
            path.starts_with("/dev") && open().is_ok_and(|file| file.is_terminal())
        }),
    }
}

/// A closed pipe is no error: its reader has seen enough.
pub fn unless_closed(written: io::Result<()>) -> io::Result<()> {
    match written {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        other => other,
    }
}

/// Writes to standard output.
pub fn print(text: impl AsRef<[u8]>) -> Result {
    let path = "-".into();
    let place = Place::Descriptor(STANDARD_OUTPUT);
    let output = Output { path, place, permissions: None, clashes_with: None };
    output.write(|out| out.write_all(text.as_ref()))
}

/// Whether a path is a descriptor, a pipe or a device, beside which no file belongs.
pub fn is_stream(path: &Path) -> bool {
    matches!(Place::of(path), Some(Place::Special(_) | Place::Descriptor(_)))
}

/// Whether a path is `-` or its like, such as `/dev/stdout`.
#[cfg(feature = "run")]
pub fn is_standard_output(path: &Path) -> bool {
    Place::of(path) == Some(Place::Descriptor(STANDARD_OUTPUT))
}

/// Whether `-o` names a folder: one that exists, or any that ends with a slash.
pub fn is_folder(path: &Path) -> bool {
    path != "-" && (path.to_string_lossy().ends_with(is_separator) || path.is_dir())
}

/// A name from the source, with `%XX` for what a file name can't or shouldn't hold.
pub fn file_stem(name: &str) -> String {
    let mut stem = String::new();
    for c in name.chars() {
        if c.is_ascii_control() || "%/\\:*?\"<>|".contains(c) || c == '.' && stem.is_empty() {
            _ = write!(stem, "%{:02X}", u32::from(c));
        } else {
            stem.push(c);
        }
    }
    stem
}
