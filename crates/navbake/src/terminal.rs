//! Standard output and standard error. All text goes through here, so that no name from a file
//! can steer the terminal, and a closed pipe is no panic.

use std::fmt::{Display, Write as _};
use std::io::{self, BufWriter, ErrorKind, Stdout, Write};

use anyhow::{Context, Result};
use serde::Serialize;

/// Spells out control characters and those that turn text round, in a way that JSON reads too.
pub fn harmless(text: impl Display) -> String {
    let text = text.to_string();
    let steers =
        |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if !text.contains(steers) {
        return text;
    }
    let mut result = String::new();
    for c in text.chars() {
        let _ =
            if steers(c) { write!(result, "\\u{:04x}", c as u32) } else { result.write_char(c) };
    }
    result
}

/// Writes a line to standard error.
pub fn note(text: impl Display) {
    // There is nowhere left to report a failure. One write keeps the lines of threads apart.
    let _ = io::stderr().write_all((harmless(text) + "\n").as_bytes());
}

/// Reports something that does not stop the command.
pub fn warning(text: impl Display) {
    note(format_args!("warning: {text}"));
}

/// Reports a failure, with its causes.
pub fn error(error: &anyhow::Error) {
    note(format_args!("error: {error:#}"));
}

/// Standard output. It keeps its first failure for [`Self::finish`], and drops what follows it.
pub struct Out {
    writer: BufWriter<Stdout>,
    failure: Option<io::Error>,
}

impl Out {
    pub fn new() -> Self {
        Self { writer: BufWriter::new(io::stdout()), failure: None }
    }

    pub fn line(&mut self, text: impl Display) {
        self.raw((harmless(text) + "\n").as_bytes());
    }

    /// Writes a value on one line.
    pub fn json(&mut self, value: &impl Serialize) -> Result<()> {
        self.line(serde_json::to_string(value)?);
        Ok(())
    }

    /// Writes rows in columns: the first to the left, and the others to the right.
    pub fn table(&mut self, rows: &[Vec<String>]) {
        let width = |column| {
            let cells = rows.iter().filter_map(|row| row.get(column));
            cells.map(|cell: &String| cell.chars().count()).max().unwrap_or(0).min(60)
        };
        let widths: Vec<usize> =
            (0..rows.iter().map(Vec::len).max().unwrap_or(0)).map(width).collect();
        for row in rows {
            let cells = row.iter().zip(&widths).enumerate().map(|(column, (cell, &width))| {
                if column == 0 { format!("{cell:width$}") } else { format!("  {cell:>width$}") }
            });
            self.line(cells.collect::<String>().trim_end());
        }
    }

    /// Writes bytes that hold nothing of the user's.
    pub fn raw(&mut self, bytes: &[u8]) {
        if self.is_open() {
            self.failure = self.writer.write_all(bytes).err();
        }
    }

    /// Sends on what has been written, before slow work or a line on standard error.
    pub fn flush(&mut self) {
        if self.is_open() {
            self.failure = self.writer.flush().err();
        }
    }

    /// Whether anybody still reads.
    pub fn is_open(&self) -> bool {
        self.failure.is_none()
    }

    /// A reader that has seen enough, as `head` does, is no failure. A full disk is.
    pub fn finish(mut self) -> Result<()> {
        self.flush();
        let failure = self.failure.take().filter(|failure| failure.kind() != ErrorKind::BrokenPipe);
        failure.map_or(Ok(()), Err).context("cannot write to standard output")
    }
}
