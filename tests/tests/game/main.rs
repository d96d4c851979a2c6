//! A whole game in one call, on hecs. Frames are 100 ms.

mod bad_bytes;
mod checks;
mod kept_file;
mod kept_saves;
mod patches;
mod rig;
mod round_trips;
