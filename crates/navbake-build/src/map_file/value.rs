//! Typed TOML values that know their line.

use std::path::Path;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::keys::Keys;
use crate::read::text::{line_at, quote};
use crate::{Error, Place, Result};

/// The file that values come from.
pub(super) struct Source<'a> {
    pub path: &'a Path,
    pub text: &'a str,
}

impl<'a> Source<'a> {
    pub fn parse(&self) -> Result<Spanned<DeValue<'a>>> {
        let table = DeTable::parse(self.text).map_err(|error| {
            let offset = error.span().map_or(0, |span| span.start);
            let line = self.text.lines().nth(line_at(self.text, offset) - 1).unwrap_or_default();
            let advice = if line.contains('\\') {
                "; write a path with / or in 'single quotes'"
            } else if line.contains(['\u{201c}', '\u{201d}', '\u{2018}', '\u{2019}']) {
                "; the line has curly quotes, and needs straight ones"
            } else {
                ""
            };
            let message = error.message();
            self.error(
                offset,
                format!("not valid TOML: {message}, in {}{advice}", quote(line.trim())),
            )
        })?;
        Ok(Spanned::new(table.span(), DeValue::Table(table.into_inner())))
    }

    fn error(&self, offset: usize, cause: impl std::fmt::Display) -> Error {
        Error::input(self.path, Place::Line(line_at(self.text, offset)), cause)
    }
}

/// The value of a key, or one entry of its list.
#[derive(Clone, Copy)]
pub(super) struct Value<'a> {
    pub source: &'a Source<'a>,
    pub key: &'a str,
    pub value: &'a Spanned<DeValue<'a>>,
}

impl<'a> Value<'a> {
    pub fn error(self, cause: impl std::fmt::Display) -> Error {
        self.source.error(self.value.span().start, cause)
    }

    pub fn expected(self, what: &str) -> Error {
        let written = self.source.text.get(self.value.span()).unwrap_or_default();
        let found = match self.value.get_ref() {
            DeValue::Table(_) => "a table".into(),
            DeValue::String(text) => format!("the text {}", quote(text)),
            _ => quote(written).trim_matches('"').to_owned(),
        };
        self.error(format!("`{}` must be {what}, not {found}", self.key))
    }

    pub fn is_list(self) -> bool {
        self.value.get_ref().is_array()
    }

    pub fn is_table(self) -> bool {
        self.value.get_ref().is_table()
    }

    /// The entries of a list. Any other value is a list of one.
    pub fn entries(self) -> Vec<Self> {
        match self.value.get_ref() {
            DeValue::Array(list) => list.iter().map(|value| Self { value, ..self }).collect(),
            _ => vec![self],
        }
    }

    pub fn text(self) -> Result<String> {
        self.value
            .get_ref()
            .as_str()
            .map(String::from)
            .ok_or_else(|| self.expected("text in quotes"))
    }

    pub fn truth(self) -> Result<bool> {
        self.value.get_ref().as_bool().ok_or_else(|| self.expected("true or false"))
    }

    pub fn integer(self) -> Option<i64> {
        let integer = self.value.get_ref().as_integer()?;
        i64::from_str_radix(integer.as_str(), integer.radix()).ok()
    }

    pub fn number(self) -> Result<f64> {
        let float = || self.value.get_ref().as_float()?.as_str().parse().ok();
        let number = self.integer().map(|integer| integer as f64).or_else(float);
        number.filter(|number| number.is_finite()).ok_or_else(|| self.expected("a finite number"))
    }

    pub fn numbers(self) -> Result<Vec<f64>> {
        self.entries().into_iter().map(Self::number).collect()
    }

    /// The keys and values of a table, in the order of the file.
    pub fn members(self) -> Result<Vec<Self>> {
        let table = self.value.get_ref().as_table().ok_or_else(|| self.expected("a table"))?;
        let mut members: Vec<Self> =
            table.iter().map(|(key, value)| Self { key: key.get_ref(), value, ..self }).collect();
        members.sort_by_key(|member| member.value.span().start);
        Ok(members)
    }

    /// A table that has only these keys.
    pub fn table(self, keys: &Keys) -> Result<Self> {
        match self.members()?.into_iter().find(|member| !keys.keys.contains(&member.key)) {
            Some(member) => Err(member.error(keys.unknown(member.key))),
            None => Ok(self),
        }
    }

    pub fn get(self, key: &'a str) -> Option<Self> {
        Some(Self { key, value: self.value.get_ref().get(key)?, ..self })
    }

    pub fn required(self, key: &'a str) -> Result<Self> {
        self.get(key)
            .ok_or_else(|| self.error(format!("`{key}` is missing from this `{}`", self.key)))
    }

    pub fn optional<T>(self, key: &'a str, read: impl Fn(Self) -> Result<T>) -> Result<Option<T>> {
        self.get(key).map(read).transpose()
    }

    /// Reads each entry under a key, if the table has it.
    pub fn list<T>(self, key: &'a str, read: impl Fn(Self) -> Result<T>) -> Result<Vec<T>> {
        self.get(key).into_iter().flat_map(Self::entries).map(read).collect()
    }
}
