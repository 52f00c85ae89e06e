//! A small process that holds the clipboard once a session has let go of the desktop, until the next copy.
//! Without it, the clipboard would be emptied.

use std::io::{self, Read, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use deskhand_engine::{Error, Result};
use x11rb::protocol::Event;
use x11rb::protocol::xproto::Window;

use super::Format;
use super::serve::{Offer, Server};
use crate::KEEP_CLIPBOARD;
use crate::linux::launch;

/// Returns once the keeper has taken the clipboard from `owner`.
pub(super) fn hand_over(cli: &Path, owner: Window, formats: &[Format]) -> io::Result<()> {
    let mut command = Command::new(cli);
    command
        .arg(KEEP_CLIPBOARD)
        .current_dir("/")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null());
    let mut keeper = launch::spawn(&mut command)?;
    let (input, output) = (keeper.stdin.take(), keeper.stdout.take());
    launch::reap(keeper);
    let (mut input, mut output) = input.zip(output).ok_or(io::ErrorKind::BrokenPipe)?;
    write_numbers(&mut input, [owner, formats.len() as u32])?;
    for format in formats {
        write_numbers(
            &mut input,
            [format.target, format.kind, format.bits.into(), format.bytes.len() as u32],
        )?;
        input.write_all(&format.bytes)?;
    }
    output.read_exact(&mut [0])
}

/// The keeper's side of [`hand_over`].
pub fn keep_clipboard() -> Result<()> {
    let failed =
        |error: io::Error| Error::failed(format!("This command is for Deskhand's own use ({error})."));
    let (owner, formats) = receive(&mut io::stdin().lock()).map_err(failed)?;
    let mut server = Server::start_until(|event| matches!(event, Event::SelectionClear(_)))?;
    if server.offer(Offer { formats, reader: None }, Some(owner))? {
        // The sender may have been killed meanwhile, and the content is still worth keeping.
        let _ = io::stdout().write_all(b"\n");
        server.join();
    }
    Ok(())
}

fn receive(input: &mut impl Read) -> io::Result<(Window, Vec<Format>)> {
    let [owner, count] = read_numbers(input)?;
    let formats = (0..count).map(|_| {
        let [target, kind, bits, length] = read_numbers(input)?;
        let mut bytes = vec![0; length as usize];
        input.read_exact(&mut bytes).map(|()| Format { target, kind, bits: bits as u8, bytes })
    });
    Ok((owner, formats.collect::<io::Result<_>>()?))
}

fn write_numbers<const N: usize>(output: &mut impl Write, numbers: [u32; N]) -> io::Result<()> {
    output.write_all(numbers.map(u32::to_ne_bytes).as_flattened())
}

fn read_numbers<const N: usize>(input: &mut impl Read) -> io::Result<[u32; N]> {
    let mut bytes = [[0; 4]; N];
    input.read_exact(bytes.as_flattened_mut()).map(|()| bytes.map(u32::from_ne_bytes))
}
