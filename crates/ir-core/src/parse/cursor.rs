//! Reading tokens straight from the text.
//!
//! There is no token stream. The cursor always rests on the first byte of a token, so looking
//! ahead is looking at a byte, and `4x8xf32` needs no second lexer.

use std::borrow::Cow;
use std::fmt::Display;

use super::{MAX_NESTING, Parser};
use crate::context::{Context, Name};
use crate::diagnostic::{Diagnostic, Result};

/// A set of bytes.
pub(crate) struct ByteSet([bool; 256]);

impl ByteSet {
    const fn alphanumeric_and(others: &[u8]) -> Self {
        let mut set = [false; 256];
        let mut index = 0;
        while index < 256 {
            set[index] = (index as u8).is_ascii_alphanumeric();
            index += 1;
        }
        index = 0;
        while index < others.len() {
            set[others[index] as usize] = true;
            index += 1;
        }
        Self(set)
    }

    #[inline]
    pub(crate) fn contains(&self, byte: u8) -> bool {
        self.0[usize::from(byte)]
    }
}

/// What follows the first letter of a bare identifier.
pub(crate) static IDENTIFIER: ByteSet = ByteSet::alphanumeric_and(b"_$.");
/// What follows `%`, `^`, `#` or `!`.
pub(crate) static SUFFIX: ByteSet = ByteSet::alphanumeric_and(b"_$.-");

impl<'s> Parser<'s> {
    /// The context that types and attributes are interned in.
    #[inline]
    pub fn context(&self) -> &'s Context {
        self.cx
    }

    /// Where the next token starts.
    #[inline]
    pub fn offset(&self) -> usize {
        self.offset
    }

    /// The first byte of the next token, or zero at the end.
    #[inline]
    pub fn peek(&self) -> u8 {
        self.byte_at(self.offset)
    }

    #[inline]
    pub(super) fn byte_at(&self, offset: usize) -> u8 {
        self.text.as_bytes().get(offset).copied().unwrap_or(0)
    }

    #[inline]
    pub(super) fn rest(&self) -> &'s [u8] {
        &self.text.as_bytes()[self.offset..]
    }

    /// Whether there is no token left.
    pub fn is_at_end(&self) -> bool {
        self.offset == self.text.len()
    }

    /// Where the run of bytes from `start` that `belongs` accepts ends.
    #[inline]
    pub(super) fn scan(&self, start: usize, belongs: impl Fn(u8) -> bool) -> usize {
        let bytes = self.text.as_bytes();
        let mut end = start;
        while end < bytes.len() && belongs(bytes[end]) {
            end += 1;
        }
        end
    }

    /// Ends a token at `end`, and moves over spaces and comments to the next.
    #[inline]
    pub(super) fn advance_to(&mut self, end: usize) {
        self.previous_end = end;
        // Most tokens are followed by the next at once, or by one space.
        self.offset = end + usize::from(self.byte_at(end) == b' ');
        if self.peek() <= b' ' || self.peek() == b'/' {
            self.skip_spaces_and_comments();
        }
    }

    fn skip_spaces_and_comments(&mut self) {
        self.offset += usize::from(self.peek() == b'\n');
        while self.rest().starts_with(b"    ") {
            self.offset += 4;
        }
        self.offset = self.scan(self.offset, |byte| matches!(byte, b' ' | b'\n' | b'\t' | b'\r'));
        while self.at("//") {
            let length = memchr::memchr2(b'\n', b'\r', self.rest()).unwrap_or(self.rest().len());
            self.offset = self.scan(self.offset + length, |byte| byte.is_ascii_whitespace());
        }
    }

    /// Takes the text up to `end` as a token.
    #[inline]
    pub(super) fn take_to(&mut self, end: usize) -> &'s str {
        let token = &self.text[self.offset..end];
        self.advance_to(end);
        token
    }

    /// An error at the next token.
    #[cold]
    pub fn error(&self, message: impl Display) -> Diagnostic {
        Diagnostic::at(self.offset, message)
    }

    /// An error at an earlier [offset](Parser::offset).
    #[cold]
    pub fn error_at(&self, offset: usize, message: impl Display) -> Diagnostic {
        Diagnostic::at(offset, message)
    }

    /// An error for something missing. It points to where that should have been.
    #[cold]
    pub fn expected(&self, what: impl Display) -> Diagnostic {
        let gap = self.text.get(self.previous_end..self.offset).unwrap_or_default();
        let is_later = self.previous_end > 0 && (gap.contains('\n') || self.is_at_end());
        let offset = if is_later { self.previous_end } else { self.offset };
        let word = &self.text[self.offset..self.scan(self.offset, |byte| SUFFIX.contains(byte))];
        let found = match self.text[self.offset..].chars().next() {
            None => "the end of the input".to_owned(),
            Some(_) if !word.is_empty() => format!("'{word:.40}'"),
            Some(other) => format!("'{other}'"),
        };
        Diagnostic::at(offset, format_args!("expected {what}, found {found}"))
    }

    /// Whether the next token starts with some punctuation.
    #[inline]
    pub fn at(&self, punctuation: &str) -> bool {
        match punctuation.as_bytes() {
            [byte] => self.peek() == *byte,
            bytes => self.rest().starts_with(bytes),
        }
    }

    /// Takes some punctuation if it is next.
    #[inline]
    pub fn eat(&mut self, punctuation: &str) -> bool {
        let found = self.at(punctuation);
        if found {
            self.advance_to(self.offset + punctuation.len());
        }
        found
    }

    /// Takes some punctuation.
    #[inline]
    pub fn expect(&mut self, punctuation: &str) -> Result {
        if self.eat(punctuation) {
            Ok(())
        } else {
            Err(self.expected(format_args!("'{punctuation}'")))
        }
    }

    /// The bare identifier that is next, or the empty string.
    #[inline]
    pub fn peek_identifier(&self) -> &'s str {
        if !self.peek().is_ascii_alphabetic() && self.peek() != b'_' {
            return "";
        }
        &self.text[self.offset..self.scan(self.offset + 1, |byte| IDENTIFIER.contains(byte))]
    }

    /// Takes a bare identifier. `what` describes it for the error.
    #[inline]
    pub fn identifier(&mut self, what: &str) -> Result<&'s str> {
        match self.peek_identifier() {
            "" => Err(self.expected(what)),
            word => Ok(self.take_to(self.offset + word.len())),
        }
    }

    /// Whether a keyword is next.
    #[inline]
    pub fn at_keyword(&self, keyword: &str) -> bool {
        self.peek() == keyword.as_bytes()[0]
            && self.at(keyword)
            && !IDENTIFIER.contains(self.byte_at(self.offset + keyword.len()))
    }

    /// Takes a keyword if it is next.
    #[inline]
    pub fn eat_keyword(&mut self, keyword: &str) -> bool {
        self.at_keyword(keyword) && self.eat(keyword)
    }

    /// Takes a keyword.
    pub fn expect_keyword(&mut self, keyword: &str) -> Result {
        if self.eat_keyword(keyword) {
            Ok(())
        } else {
            Err(self.expected(format_args!("'{keyword}'")))
        }
    }

    /// The end of the name after the `%`, `^`, `#` or `!` at `sigil`.
    #[inline]
    pub(super) fn suffix_end(&self, sigil: usize) -> Result<usize> {
        let end = match self.byte_at(sigil + 1).is_ascii_digit() {
            true => self.scan(sigil + 2, |byte| byte.is_ascii_digit()),
            false => self.scan(sigil + 1, |byte| SUFFIX.contains(byte)),
        };
        if end == sigil + 1 {
            return Err(self.error_at(sigil, "a name must follow this sign"));
        }
        Ok(end)
    }

    /// Takes a name that starts with `sigil`, and returns it with the sigil.
    #[inline]
    pub(super) fn prefixed_name(&mut self, sigil: u8, what: &str) -> Result<&'s str> {
        if self.peek() != sigil {
            return Err(self.expected(what));
        }
        Ok(self.take_to(self.suffix_end(self.offset)?))
    }

    /// The end of the string literal that starts at `start`.
    pub(super) fn string_end(&self, start: usize) -> Result<usize> {
        let mut offset = start + 1;
        loop {
            let rest = self.text.as_bytes().get(offset..).unwrap_or_default();
            match memchr::memchr3(b'"', b'\\', b'\n', rest).map(|at| (at, rest[at])) {
                Some((at, b'"')) => return Ok(offset + at + 1),
                Some((at, b'\\')) => offset += at + 2,
                _ => return Err(self.error_at(start, "this string has no closing quote")),
            }
        }
    }

    /// Takes a string literal, and returns its bytes.
    pub fn string_literal(&mut self) -> Result<Cow<'s, [u8]>> {
        if self.peek() != b'"' {
            return Err(self.expected("a string"));
        }
        let start = self.offset;
        let quoted = self.take_to(self.string_end(start)?).as_bytes();
        let mut rest = &quoted[1..quoted.len() - 1];
        if !rest.contains(&b'\\') {
            return Ok(Cow::Borrowed(rest));
        }
        let mut bytes = Vec::with_capacity(rest.len());
        while let Some(at) = memchr::memchr(b'\\', rest) {
            bytes.extend_from_slice(&rest[..at]);
            let (byte, length) = match rest[at + 1..] {
                [byte @ (b'"' | b'\\'), ..] => (byte, 2),
                [b'n', ..] => (b'\n', 2),
                [b't', ..] => (b'\t', 2),
                [high, low, ..] if let Some(byte) = hex_byte(high, low) => (byte, 3),
                _ => return Err(self.error_at(start, "this string has an unknown escape")),
            };
            bytes.push(byte);
            rest = &rest[at + length..];
        }
        bytes.extend_from_slice(rest);
        Ok(Cow::Owned(bytes))
    }

    /// Takes a string literal that is text.
    pub fn name_literal(&mut self) -> Result<Name> {
        let start = self.offset;
        match str::from_utf8(&self.string_literal()?) {
            Ok(text) => Ok(self.cx.name(text)),
            Err(_) => Err(self.error_at(start, "this string must be UTF-8 text")),
        }
    }

    /// Takes a bare identifier or a string literal.
    pub fn name(&mut self, what: &str) -> Result<Name> {
        if self.at("\"") { self.name_literal() } else { Ok(self.cx.name(self.identifier(what)?)) }
    }

    /// Takes `@name` or `@"name"`.
    pub fn symbol_name(&mut self) -> Result<Name> {
        if self.peek() != b'@' {
            return Err(self.expected("a symbol name"));
        }
        self.offset += 1;
        self.name("a name after '@'")
    }

    /// Takes one or more items with commas between them.
    #[inline]
    pub fn each(&mut self, item: impl FnMut(&mut Self) -> Result) -> Result {
        each(self, item)
    }

    /// Takes any number of items with commas between them, and then `close`.
    #[inline]
    pub fn each_until(&mut self, close: &str, item: impl FnMut(&mut Self) -> Result) -> Result {
        each_until(self, close, item)
    }

    /// Takes `open`, any number of items with commas between them, and `close`.
    pub fn delimited<T>(
        &mut self,
        open: &str,
        close: &str,
        item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        delimited(self, open, close, item)
    }

    /// Takes `open`, one item, and `close`.
    pub fn enclosed<T>(
        &mut self,
        open: &str,
        close: &str,
        item: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        self.expect(open)?;
        let item = item(self)?;
        self.expect(close).map(|()| item)
    }

    /// Takes something that may be absent: `None` if `parse` fails on the very first token.
    pub fn attempt<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<Option<T>> {
        let (start, previous_end) = (self.offset, self.previous_end);
        match parse(self) {
            Ok(value) => Ok(Some(value)),
            Err(error) if error.cause().offset > Some(start) => Err(error),
            Err(_) => {
                (self.offset, self.previous_end) = (start, previous_end);
                Ok(None)
            }
        }
    }

    /// Runs `parse` one level deeper, unless that would pass [`MAX_NESTING`].
    #[inline]
    pub fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.descend(1)?;
        let result = parse(self);
        self.depth -= 1;
        result
    }

    /// Fails unless something that nests `levels` deep fits here.
    #[inline]
    pub(crate) fn check_room(&mut self, levels: usize) -> Result {
        if self.depth + levels > MAX_NESTING {
            return Err(self.error(format_args!("nesting is limited to {MAX_NESTING} levels")));
        }
        self.deepest = self.deepest.max(self.depth + levels);
        Ok(())
    }

    #[inline]
    pub(crate) fn descend(&mut self, levels: usize) -> Result {
        self.check_room(levels).map(|()| self.depth += levels)
    }

    #[inline]
    pub(crate) fn ascend(&mut self, levels: usize) {
        self.depth -= levels;
    }

    /// Moves past the `>` that matches a `<` at `open`, whatever is between them.
    pub(super) fn skip_angled(&mut self, open: usize) -> Result {
        let mut closers = Vec::new();
        self.offset = open;
        loop {
            let mut end = self.offset + 1;
            match self.peek() {
                b'"' => end = self.string_end(self.offset)?,
                b'-' if self.at("->") => end += 1,
                b'>' if self.at(">=") && closers.last() != Some(&b'>') => end += 1,
                b'<' if self.at("<=") && closers.last() == Some(&b')') => end += 1,
                b'<' => closers.push(b'>'),
                b'(' => closers.push(b')'),
                b'[' => closers.push(b']'),
                b'{' => closers.push(b'}'),
                close @ (b'>' | b')' | b']' | b'}') if closers.last() == Some(&close) => {
                    closers.pop();
                }
                b'>' | b')' | b']' | b'}' => return Err(self.error("this bracket closes nothing")),
                _ if self.is_at_end() => return Err(self.error_at(open, "this '<' isn't closed")),
                _ => end = self.text.ceil_char_boundary(end),
            }
            self.advance_to(end);
            if closers.is_empty() {
                return Ok(());
            }
        }
    }
}

pub(super) fn hex_byte(high: u8, low: u8) -> Option<u8> {
    Some((char::from(high).to_digit(16)? << 4 | char::from(low).to_digit(16)?) as u8)
}

impl<'s> AsMut<Parser<'s>> for Parser<'s> {
    fn as_mut(&mut self) -> &mut Self {
        self
    }
}

#[inline]
pub(super) fn each<'s, P: AsMut<Parser<'s>>>(
    parser: &mut P,
    mut item: impl FnMut(&mut P) -> Result,
) -> Result {
    loop {
        item(parser)?;
        if !parser.as_mut().eat(",") {
            return Ok(());
        }
    }
}

#[inline]
pub(super) fn each_until<'s, P: AsMut<Parser<'s>>>(
    parser: &mut P,
    close: &str,
    item: impl FnMut(&mut P) -> Result,
) -> Result {
    if !parser.as_mut().at(close) {
        each(parser, item)?;
    }
    let parser = parser.as_mut();
    if parser.eat(close) { Ok(()) } else { Err(parser.expected(format_args!("',' or '{close}'"))) }
}

pub(super) fn delimited<'s, P: AsMut<Parser<'s>>, T>(
    parser: &mut P,
    open: &str,
    close: &str,
    mut item: impl FnMut(&mut P) -> Result<T>,
) -> Result<Vec<T>> {
    let mut items = Vec::new();
    parser.as_mut().expect(open)?;
    each_until(parser, close, |parser| item(parser).map(|item| items.push(item)))?;
    Ok(items)
}
