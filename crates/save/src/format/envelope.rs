//! What goes around a file's payload in every version: a magic, the version and the length, and after it a checksum.

use super::error::SaveError;

pub(crate) const MAX_BYTES: usize = 256 << 20;
const HEAD: usize = 16;
const CHECKSUM: usize = 4;
pub(crate) const OVERHEAD: usize = HEAD + CHECKSUM;

/// The start of a file. Append the payload, and then [`seal`] it.
pub fn begin(magic: &[u8; 8], version: u32) -> Vec<u8> {
    [&magic[..], &version.to_le_bytes(), &[0; 4]].concat()
}

/// Fills in the length, and appends the checksum.
///
/// # Errors
/// If the file would be larger than [`Save::MAX_BYTES`](crate::Save::MAX_BYTES).
pub fn seal(mut file: Vec<u8>) -> Result<Vec<u8>, SaveError> {
    if file.len() + CHECKSUM > MAX_BYTES {
        return Err(SaveError::TooLarge);
    }
    let length = (file.len() - HEAD) as u32;
    file[HEAD - 4..HEAD].copy_from_slice(&length.to_le_bytes());
    file.extend(crc32fast::hash(&file).to_le_bytes());
    Ok(file)
}

/// Checks a file, and gives its version and its [`payload`].
///
/// # Errors
/// If it has another magic, is cut, damaged or too large, or has a version after `newest`.
pub fn open<'a>(magic: &[u8; 8], newest: u32, file: &'a [u8]) -> Result<(u32, &'a [u8]), SaveError> {
    if !file.starts_with(magic) {
        return Err(if magic.starts_with(file) { SaveError::Cut } else { SaveError::NotASave });
    }
    if file.len() > MAX_BYTES {
        return Err(SaveError::TooLarge);
    }
    let word = |at: usize| file.get(at..).and_then(<[u8]>::first_chunk).map(|word| u32::from_le_bytes(*word));
    let (version, length) = word(8).zip(word(12)).ok_or(SaveError::Cut)?;
    let end = HEAD.saturating_add(length as usize);
    let checksum = word(end).ok_or(SaveError::Cut)?;
    if file.len() != end + CHECKSUM || checksum != crc32fast::hash(&file[..end]) || version == 0 {
        return Err(SaveError::Damaged);
    }
    if version > newest { Err(SaveError::Newer(version)) } else { Ok((version, payload(file))) }
}

/// Of a file that has been sealed or opened.
pub fn payload(file: &[u8]) -> &[u8] {
    &file[HEAD..file.len() - CHECKSUM]
}
