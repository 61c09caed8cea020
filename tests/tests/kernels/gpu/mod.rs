//! What threads do together, launches and targets.

mod collective;
mod launches;
mod matrices;
mod requirements;
mod targets;
