//! What can be known of a library without running it. One that fails here is never shipped.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use object::read::elf::ElfFile64;
use object::read::macho::{FatArch, LoadCommandVariant, MachOFatFile32, MachOFile64};
use object::{Architecture, Endianness, Object, ObjectSection, ObjectSegment, macho};
use sha2::{Digest, Sha256};

use super::Platform;
use super::recipes::{OLDEST_GLIBC, OLDEST_MACOS};

const ENTRY_SYMBOL: &str = "gdext_rust_init";
const INSTALL_NAME: &str = "@rpath/libhitcone.dylib";
const ANDROID_PAGE_BYTES: u64 = 16384;
/// What every Windows 10 has. The Visual C++ runtime and MinGW's own libraries are not among them.
const WINDOWS_LIBRARIES: [&str; 8] =
    ["api-ms-win-core-", "advapi32", "bcryptprimitives", "kernel32", "msvcrt", "ntdll", "userenv", "ws2_32"];

pub fn inspect(platform: Platform, library: &Path) -> Result<()> {
    let bytes = &fs::read(library).with_context(|| format!("read {}", library.display()))?;
    let outcome = match platform {
        Platform::LinuxIntel => linux(bytes, Architecture::X86_64),
        Platform::LinuxArm64 => linux(bytes, Architecture::Aarch64),
        Platform::Windows => windows(bytes),
        Platform::Macos => macos(bytes),
        Platform::Web | Platform::WebThreads => web(bytes),
        Platform::AndroidArm64 => android(bytes, Architecture::Aarch64),
        Platform::AndroidIntel => android(bytes, Architecture::X86_64),
        Platform::Ios => apple(bytes, Architecture::Aarch64).map(drop),
    };
    outcome.with_context(|| format!("{} is not fit to ship", library.display()))
}

fn require_entry<'a>(file: &impl Object<'a>, architecture: Architecture) -> Result<()> {
    ensure!(file.architecture() == architecture, "it is for {:?}, not {architecture:?}", file.architecture());
    // Mach-O puts an underscore before each name.
    let is_entry = |name: &[u8]| name.strip_prefix(b"_").unwrap_or(name) == ENTRY_SYMBOL.as_bytes();
    ensure!(
        file.exports()?.iter().any(|export| is_entry(export.name())),
        "it does not export {ENTRY_SYMBOL}"
    );
    Ok(())
}

fn linux(bytes: &[u8], architecture: Architecture) -> Result<()> {
    let file = ElfFile64::<Endianness>::parse(bytes)?;
    require_entry(&file, architecture)?;
    let names = file.section_by_name(".dynstr").context("it has no dynamic symbols")?.data()?;
    let minor_version = |name: &str| name.strip_prefix("GLIBC_2.")?.split('.').next()?.parse::<u32>().ok();
    let newest = String::from_utf8_lossy(names).split('\0').filter_map(minor_version).max();
    let newest = newest.context("it names no version of glibc")?;
    ensure!(newest <= OLDEST_GLIBC, "it needs glibc 2.{newest}");
    Ok(())
}

fn android(bytes: &[u8], architecture: Architecture) -> Result<()> {
    let file = ElfFile64::<Endianness>::parse(bytes)?;
    require_entry(&file, architecture)?;
    ensure!(file.segments().all(|segment| segment.align() >= ANDROID_PAGE_BYTES), "it needs 4 KB pages");
    Ok(())
}

fn windows(bytes: &[u8]) -> Result<()> {
    let file = object::File::parse(bytes)?;
    require_entry(&file, Architecture::X86_64)?;
    for import in file.imports()? {
        let name = String::from_utf8_lossy(import.library()).to_lowercase();
        ensure!(WINDOWS_LIBRARIES.iter().any(|known| name.starts_with(known)), "it needs {name}");
    }
    Ok(())
}

fn web(bytes: &[u8]) -> Result<()> {
    let holds = |part: &[u8], text: &str| part.windows(text.len()).any(|window| window == text.as_bytes());
    // A side module begins with the section that tells Emscripten's loader how to link it.
    ensure!(
        bytes.starts_with(b"\0asm") && holds(&bytes[..bytes.len().min(32)], "dylink.0"),
        "it is no side module"
    );
    ensure!(holds(bytes, ENTRY_SYMBOL), "it does not export {ENTRY_SYMBOL}");
    Ok(())
}

fn macos(bytes: &[u8]) -> Result<()> {
    let universal = MachOFatFile32::parse(bytes)?;
    for architecture in [Architecture::X86_64, Architecture::Aarch64] {
        let slice = universal.arches().iter().find(|slice| slice.architecture() == architecture);
        let slice = slice.with_context(|| format!("it has no code for {architecture:?}"))?.data(bytes)?;
        let header = apple(slice, architecture)?;
        ensure!(header.oldest_system == [OLDEST_MACOS, 0], "it needs macOS {:?}", header.oldest_system);
        match header.signature {
            Some(signature) => verify_signature(slice, signature)?,
            None if architecture == Architecture::Aarch64 => bail!("Apple silicon loads no unsigned code"),
            None => ensure!(header.spare_bytes >= 16, "its header has no room for a signature"),
        }
    }
    Ok(())
}

#[derive(Default)]
struct AppleHeader<'a> {
    /// The major and the minor version.
    oldest_system: [u32; 2],
    signature: Option<&'a [u8]>,
    /// The gap between the load commands and the code.
    spare_bytes: u64,
}

fn apple(bytes: &[u8], architecture: Architecture) -> Result<AppleHeader<'_>> {
    let file = MachOFile64::<Endianness>::parse(bytes)?;
    require_entry(&file, architecture)?;
    let (endian, mut header, mut install_name) = (file.endian(), AppleHeader::default(), "".into());
    for command in file.macho_load_commands()? {
        let command = command?;
        match command.variant()? {
            LoadCommandVariant::IdDylib(own) => {
                install_name = String::from_utf8_lossy(command.string(endian, own.dylib.name)?);
            }
            LoadCommandVariant::Dylib(needed) => {
                let path = String::from_utf8_lossy(command.string(endian, needed.dylib.name)?);
                ensure!(path.starts_with("/usr/lib/") || path.starts_with("/System/"), "it needs {path}");
            }
            LoadCommandVariant::BuildVersion(version) => {
                let packed = version.minos.get(endian);
                header.oldest_system = [packed >> 16, (packed >> 8) & 0xff];
            }
            LoadCommandVariant::LinkeditData(data) if command.cmd() == macho::LC_CODE_SIGNATURE => {
                header.signature = bytes.get(data.dataoff.get(endian) as usize..);
            }
            _ => {}
        }
    }
    ensure!(install_name == INSTALL_NAME, "its install name is `{install_name}`");
    let commands_end =
        size_of_val(file.macho_header()) as u64 + u64::from(file.macho_header().sizeofcmds.get(endian));
    let code_start = file.sections().filter_map(|section| Some(section.file_range()?.0)).min();
    header.spare_bytes = code_start.unwrap_or(0).saturating_sub(commands_end);
    Ok(header)
}

/// An ad hoc signature is a SHA-256 hash of each page of the file. Stripping after linking can spoil it.
fn verify_signature(code: &[u8], signature: &[u8]) -> Result<()> {
    const CODE_DIRECTORY_MAGIC: usize = 0xfade_0c02;
    let word = |bytes: &[u8], offset: usize| {
        let word = bytes.get(offset..offset + 4).context("its signature is cut short")?;
        anyhow::Ok(u32::from_be_bytes(word.try_into()?) as usize)
    };
    // The offsets are those of Apple's CS_SuperBlob and CS_CodeDirectory.
    let directory = signature.get(word(signature, 16)?..).unwrap_or_default();
    ensure!(word(directory, 0)? == CODE_DIRECTORY_MAGIC, "its signature has no code directory");
    let (hashes_at, signed_bytes) = (word(directory, 16)?, word(directory, 32)?);
    let page_bytes = 1 << (word(directory, 36)? & 0xff);
    ensure!(signed_bytes + signature.len() == code.len(), "its signature does not cover all of it");
    let hashes: Vec<u8> = code[..signed_bytes].chunks(page_bytes).flat_map(Sha256::digest).collect();
    ensure!(
        directory.get(hashes_at..).is_some_and(|stored| stored.starts_with(&hashes)),
        "its signature does not match its code"
    );
    Ok(())
}
