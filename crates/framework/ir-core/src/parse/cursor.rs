//! Reading tokens straight from the text.
//!
//! There is no token stream. The cursor always rests on the first byte of a token, so looking
//! ahead is looking at a byte, and `4x8xf32` needs no second lexer.

use std::borrow::Cow;
use std::fmt::Display;

use super::{MAX_NESTING, Parser};
use crate::context::{Context, Name};
use crate::diagnostic::{Diagnostic, Result};
use crate::recursive;

/// A set of bytes.
pub(crate) struct ByteSet([bool; 256]);

impl ByteSet {
    const EMPTY: Self = Self([false; 256]);

    const fn alphanumeric() -> Self {
        let (mut set, mut byte) = (Self::EMPTY, 0);
        while byte < u8::MAX {
            set.0[byte as usize] = byte.is_ascii_alphanumeric();
            byte += 1;
        }
        set
    }

    const fn and(mut self, mut bytes: &[u8]) -> Self {
        while let [byte, others @ ..] = bytes {
            self.0[*byte as usize] = true;
            bytes = others;
        }
        self
    }

    #[inline]
    pub(crate) fn contains(&self, byte: u8) -> bool {
        self.0[usize::from(byte)]
    }
}

/// What follows the first letter of a bare identifier.
pub(crate) static IDENTIFIER: ByteSet = ByteSet::alphanumeric().and(b"_$.");
/// What follows `%`, `^`, `#` or `!`.
pub(crate) static SUFFIX: ByteSet = ByteSet::alphanumeric().and(b"_$.-");
/// What spaces and comments start with.
static MAY_START_GAP: ByteSet = ByteSet::EMPTY.and(b" \n\t\r/");

impl<'s> Parser<'s> {
    /// The context that types and attributes are interned in.
    #[inline]
    pub fn context(&self) -> &'s Context {
        self.cx
    }

    /// Where the next token starts.
    #[inline]
    pub fn offset(&self) -> usize {
        self.text_end - self.rest.len()
    }

    /// Where the last token ended.
    #[inline]
    pub(super) fn previous_end(&self) -> usize {
        self.text_end - self.left_after_previous
    }

    /// The text between two offsets.
    #[inline]
    pub(super) fn between(&self, start: usize, end: usize) -> &'s str {
        let text_start = self.text_end - self.text.len();
        &self.text[start - text_start..end - text_start]
    }

    /// The text from an offset on.
    pub(super) fn text_from(&self, start: usize) -> &'s str {
        self.between(start, self.text_end)
    }

    /// The first byte of the next token, or zero at the end.
    #[inline]
    pub fn peek(&self) -> u8 {
        self.ahead(0)
    }

    #[inline]
    pub(super) fn ahead(&self, distance: usize) -> u8 {
        self.rest.get(distance).copied().unwrap_or(0)
    }

    /// Whether there is no token left.
    pub fn is_at_end(&self) -> bool {
        self.rest.is_empty()
    }

    /// The length of a token that has `length` bytes, and then all that `belongs` accepts.
    #[inline(always)]
    pub(super) fn scan(&self, mut length: usize, belongs: impl Fn(u8) -> bool) -> usize {
        // Most tokens are short, and a loop of known length needs no checks of bounds.
        if let Some(start) = self.rest.first_chunk::<24>() {
            while length < start.len() {
                if !belongs(start[length]) {
                    return length;
                }
                length += 1;
            }
        }
        length + self.rest.iter().skip(length).take_while(|&&byte| belongs(byte)).count()
    }

    /// Ends a token after `length` bytes, and moves over spaces and comments to the next.
    #[inline(always)]
    pub(super) fn advance(&mut self, length: usize) {
        let rest = &self.rest[length..];
        self.left_after_previous = rest.len();
        self.rest = match rest {
            // Most tokens are followed by the next at once, or by one space.
            [b' ', next, ..] if !MAY_START_GAP.contains(*next) => &rest[1..],
            [next, ..] if !MAY_START_GAP.contains(*next) => rest,
            _ => after_gap(rest),
        };
    }

    /// As [`Parser::advance`], for a token that ends at an offset. That may lie behind.
    pub(super) fn advance_to(&mut self, end: usize) {
        self.rest = self.text_from(end).as_bytes();
        self.advance(0);
    }

    /// The text of the next `length` bytes.
    #[inline(always)]
    fn next_text(&self, length: usize) -> &'s str {
        &self.text[self.text.len() - self.rest.len()..][..length]
    }

    /// Takes the next `length` bytes as a token.
    #[inline(always)]
    pub(super) fn take(&mut self, length: usize) -> &'s str {
        let token = self.next_text(length);
        self.advance(length);
        token
    }

    /// An error at the next token.
    #[cold]
    pub fn error(&self, message: impl Display) -> Diagnostic {
        Diagnostic::at(self.offset(), message)
    }

    /// An error at an earlier [offset](Parser::offset).
    #[cold]
    pub fn error_at(&self, offset: usize, message: impl Display) -> Diagnostic {
        Diagnostic::at(offset, message)
    }

    /// An error for something missing. It points to where that should have been.
    #[cold]
    pub fn expected(&self, what: impl Display) -> Diagnostic {
        let (previous_end, next) = (self.previous_end(), self.offset());
        let is_on_later_line = self.between(previous_end, next).contains('\n');
        let is_later = previous_end > 0 && (is_on_later_line || self.is_at_end());
        let offset = if is_later { previous_end } else { next };
        let word = self.next_text(self.scan(0, |byte| SUFFIX.contains(byte)));
        let found = match self.text_from(next).chars().next() {
            None => "the end of the input".to_owned(),
            Some(_) if !word.is_empty() => format!("'{word:.40}'"),
            Some(other) => format!("'{other}'"),
        };
        Diagnostic::at(offset, format_args!("expected {what}, found {found}"))
    }

    #[cold]
    fn expected_token(&self, token: &str) -> Diagnostic {
        self.expected(format_args!("'{token}'"))
    }

    /// Whether the next token starts with some punctuation.
    #[inline(always)]
    pub fn at(&self, punctuation: &str) -> bool {
        match punctuation.as_bytes() {
            [byte] => self.peek() == *byte,
            bytes => self.rest.starts_with(bytes),
        }
    }

    /// Takes some punctuation if it is next.
    #[inline(always)]
    pub fn eat(&mut self, punctuation: &str) -> bool {
        let found = self.at(punctuation);
        if found {
            self.advance(punctuation.len());
        }
        found
    }

    /// Takes some punctuation.
    #[inline(always)]
    pub fn expect(&mut self, punctuation: &str) -> Result {
        if self.eat(punctuation) { Ok(()) } else { Err(self.expected_token(punctuation)) }
    }

    /// The bare identifier that is next, or the empty string.
    #[inline]
    pub fn peek_identifier(&self) -> &'s str {
        self.next_text(self.identifier_length())
    }

    #[inline(always)]
    pub(super) fn identifier_length(&self) -> usize {
        let starts_well = self.peek().is_ascii_alphabetic() || self.peek() == b'_';
        if starts_well { self.scan(1, |byte| IDENTIFIER.contains(byte)) } else { 0 }
    }

    /// Takes a bare identifier. `what` describes it for the error.
    #[inline]
    pub fn identifier(&mut self, what: &str) -> Result<&'s str> {
        match self.identifier_length() {
            0 => Err(self.expected(what)),
            length => Ok(self.take(length)),
        }
    }

    /// Whether a keyword is next.
    #[inline(always)]
    pub fn at_keyword(&self, keyword: &str) -> bool {
        self.peek() == keyword.as_bytes()[0]
            && self.rest.starts_with(keyword.as_bytes())
            && !IDENTIFIER.contains(self.ahead(keyword.len()))
    }

    /// Takes a keyword if it is next.
    #[inline(always)]
    pub fn eat_keyword(&mut self, keyword: &str) -> bool {
        let found = self.at_keyword(keyword);
        if found {
            self.advance(keyword.len());
        }
        found
    }

    /// Takes a keyword.
    pub fn expect_keyword(&mut self, keyword: &str) -> Result {
        if self.eat_keyword(keyword) { Ok(()) } else { Err(self.expected_token(keyword)) }
    }

    /// The length of the name that is next, with its `sigil`: `%`, `^`, `#` or `!`.
    #[inline(always)]
    pub(super) fn prefixed_length(&self, sigil: u8, what: &str) -> Result<usize> {
        match *self.rest {
            [first, b'0'..=b'9', ..] if first == sigil => {
                Ok(self.scan(2, |byte| byte.is_ascii_digit()))
            }
            [first, second, ..] if first == sigil && SUFFIX.contains(second) => {
                Ok(self.scan(2, |byte| SUFFIX.contains(byte)))
            }
            [first, ..] if first == sigil => Err(self.error("a name must follow this sign")),
            _ => Err(self.expected(what)),
        }
    }

    /// Takes a name that starts with `sigil`, and returns it with the sigil.
    pub(super) fn prefixed_name(&mut self, sigil: u8, what: &str) -> Result<&'s str> {
        Ok(self.take(self.prefixed_length(sigil, what)?))
    }

    /// The length of the string literal that is next.
    pub(super) fn string_length(&self) -> Result<usize> {
        let mut length = 1;
        loop {
            let rest = self.rest.get(length..).unwrap_or_default();
            match memchr::memchr3(b'"', b'\\', b'\n', rest).map(|at| (at, rest[at])) {
                Some((at, b'"')) => return Ok(length + at + 1),
                Some((at, b'\\')) => length += at + 2,
                _ => return Err(self.error("this string has no closing quote")),
            }
        }
    }

    /// Takes a string literal, and returns its bytes.
    pub fn string_literal(&mut self) -> Result<Cow<'s, [u8]>> {
        if self.peek() != b'"' {
            return Err(self.expected("a string"));
        }
        let start = self.offset();
        let quoted = self.take(self.string_length()?).as_bytes();
        let mut rest = &quoted[1..quoted.len() - 1];
        if memchr::memchr(b'\\', rest).is_none() {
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
        let start = self.offset();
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
        self.rest = &self.rest[1..];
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
        let (start, before) = (self.offset(), (self.rest, self.left_after_previous));
        match parse(self) {
            Ok(value) => Ok(Some(value)),
            Err(error) if error.cause().offset > Some(start) => Err(error),
            Err(_) => {
                (self.rest, self.left_after_previous) = before;
                Ok(None)
            }
        }
    }

    /// Runs `parse` one level deeper, unless that would pass [`MAX_NESTING`].
    #[inline]
    #[recursive]
    pub fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.descend(1)?;
        let result = parse(self);
        self.depth -= 1;
        result
    }

    /// Fails unless something that nests `levels` deep fits here.
    #[inline]
    pub(crate) fn check_depth(&mut self, levels: usize) -> Result {
        if self.depth + levels > MAX_NESTING {
            return Err(self.error(format_args!("nesting is limited to {MAX_NESTING} levels")));
        }
        self.deepest = self.deepest.max(self.depth + levels);
        Ok(())
    }

    #[inline]
    pub(crate) fn descend(&mut self, levels: usize) -> Result {
        self.check_depth(levels).map(|()| self.depth += levels)
    }

    #[inline]
    pub(crate) fn ascend(&mut self, levels: usize) {
        self.depth -= levels;
    }

    /// Moves past the `<` that is next and the `>` that matches it, whatever is between them.
    pub(super) fn skip_angled(&mut self) -> Result {
        let (open, mut closers) = (self.offset(), Vec::new());
        loop {
            let mut length = 1;
            match self.peek() {
                b'"' => length = self.string_length()?,
                b'-' if self.at("->") => length = 2,
                b'>' if self.at(">=") && closers.last() != Some(&b'>') => length = 2,
                b'<' if self.at("<=") && closers.last() == Some(&b')') => length = 2,
                b'<' => closers.push(b'>'),
                b'(' => closers.push(b')'),
                b'[' => closers.push(b']'),
                b'{' => closers.push(b'}'),
                close @ (b'>' | b')' | b']' | b'}') if closers.last() == Some(&close) => {
                    closers.pop();
                }
                b'>' | b')' | b']' | b'}' => return Err(self.error("this bracket closes nothing")),
                _ if self.is_at_end() => return Err(self.error_at(open, "this '<' isn't closed")),
                0x80.. => length = self.scan(1, |byte| !byte.is_ascii()),
                _ => {}
            }
            self.advance(length);
            if closers.is_empty() {
                return Ok(());
            }
        }
    }
}

/// The text after the spaces and comments that it starts with.
#[inline(never)]
fn after_gap(mut rest: &[u8]) -> &[u8] {
    rest = rest.strip_prefix(b"\n").unwrap_or(rest);
    while let Some(after_indent) = rest.strip_prefix(b"    ") {
        rest = after_indent;
    }
    loop {
        rest = match rest {
            [b' ' | b'\n' | b'\t' | b'\r', after @ ..] => after,
            [b'/', b'/', ..] => after_comment(rest),
            _ => return rest,
        }
    }
}

#[inline(never)]
fn after_comment(rest: &[u8]) -> &[u8] {
    rest[memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len())..].trim_ascii_start()
}

fn hex_byte(high: u8, low: u8) -> Option<u8> {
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
