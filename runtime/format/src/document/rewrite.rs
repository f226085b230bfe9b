//! Changes a text so that it reads as a new value, touching as few bytes as it can.
//!
//! Every edit of a file comes through here. What is equal in the old value and the new is not
//! rewritten, so its spelling, spacing and comments stay. What is added follows its neighbours'
//! layout.

use std::ops::Range;

use smol_str::SmolStr;

use crate::problem::Result;
use crate::syntax::{Bracket, Group, Item, Reader, Span};
use crate::value::{Layout, Value};

/// The line ends and the indentation that a file uses.
#[derive(Clone, Debug)]
pub(super) struct Style {
    pub newline: &'static str,
    pub step: SmolStr,
}

impl Style {
    /// The style of the first lines of `text`.
    pub fn of(text: &str) -> Self {
        let crlf = text
            .split_once('\n')
            .is_some_and(|(line, _)| line.ends_with('\r'));
        let mut indents = text
            .lines()
            .take(64)
            .filter(|line| !line.trim().is_empty())
            .map(indent_of);
        Self {
            newline: if crlf { "\r\n" } else { "\n" },
            step: indents
                .find(|indent| !indent.is_empty())
                .unwrap_or("    ")
                .into(),
        }
    }

    pub fn at<'a>(&'a self, indent: &'a str) -> Layout<'a> {
        Layout {
            newline: self.newline,
            step: &self.step,
            indent,
        }
    }
}

/// The white space that `line` starts with.
pub(super) fn indent_of(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

/// Where the line that holds the byte `at` starts.
pub(super) fn line_start(text: &str, at: usize) -> usize {
    text[..at].rfind('\n').map_or(0, |newline| newline + 1)
}

/// Where the next line starts, if only spaces and comments stand between `at` and there.
pub(super) fn next_line(text: &str, at: usize) -> Option<usize> {
    let trivia = &text[at..Reader::new(text, at).start()];
    let line = &trivia[..=trivia.find('\n')?];
    // That line end may lie inside a block comment, which must not be split.
    (Reader::new(line, 0).start() == line.len()).then_some(at + line.len())
}

/// Applies `change` to the value that starts at `at` in `text`, and returns the new text.
pub(super) fn rewrite(
    text: &str,
    at: usize,
    style: &Style,
    change: impl FnOnce(&mut Value),
) -> Result<String> {
    let old = Reader::new(text, at).spanned(Value::read)?;
    let mut new = old.value.clone();
    change(&mut new);
    let mut rewriter = Rewriter {
        text,
        style,
        patches: Vec::new(),
    };
    rewriter.value(old.span, None, &old.value, &new)?;
    rewriter
        .patches
        .sort_by_key(|(range, _)| (range.start, range.end));
    let (mut result, mut copied) = (String::with_capacity(text.len()), 0);
    for (range, replacement) in rewriter.patches {
        result += &text[copied..range.start.max(copied)];
        result += &replacement;
        copied = copied.max(range.end);
    }
    Ok(result + &text[copied..])
}

type Keyed<'v> = (Option<Value>, &'v Value);

struct Rewriter<'a> {
    text: &'a str,
    style: &'a Style,
    patches: Vec<(Range<usize>, String)>,
}

impl<'a> Rewriter<'a> {
    fn value(&mut self, span: Span, key: Option<&Value>, old: &Value, new: &Value) -> Result<()> {
        if means_the_same(old, new) {
            return Ok(());
        }
        let alike =
            std::mem::discriminant(old) == std::mem::discriminant(new) && old.name() == new.name();
        let group = Group::read(&mut Reader::new(self.text, span.start()))?;
        match group {
            // A `Some(…)` that was written out stays around its new value.
            Some(group)
                if old.name() == Some("Some")
                    && !matches!(new.name(), Some("Some" | "None"))
                    && group.items.len() == 1 =>
            {
                self.value(group.items[0].value, key, old.without_some(), new)
            }
            Some(_) if is_renamed(old, new) => {
                let name =
                    Reader::new(self.text, span.start()).spanned(|reader| Ok(reader.name()))?;
                let new = Value::Name(new.name().unwrap_or_default().into());
                self.patches.push((name.span.range(), new.to_string()));
                Ok(())
            }
            Some(group) if alike && !(group.items.is_empty() && self.is_blank(group.inside)) => {
                self.group(&group, &old.keyed_items(), &new.keyed_items())
            }
            _ => {
                let text = self.layout(span.start()).value(key, new).to_string();
                self.patches.push((span.range(), text));
                Ok(())
            }
        }
    }

    fn group(&mut self, group: &Group, old: &[Keyed], new: &[Keyed]) -> Result<()> {
        if has_renamed_items(old, new) {
            return self.item_by_item(group, old, new);
        }
        let matches = align(old, new, group.bracket);
        let mut last_kept = None;
        let mut added = Vec::new();
        for (item, matched) in new.iter().zip(&matches) {
            let Some(index) = *matched else {
                added.push(item);
                continue;
            };
            self.insert_before(&group.items[index], &std::mem::take(&mut added));
            self.value(
                group.items[index].value,
                item.0.as_ref(),
                old[index].1,
                item.1,
            )?;
            last_kept = Some(index);
        }
        let mut kept = vec![false; old.len()];
        matches
            .iter()
            .flatten()
            .for_each(|&index| kept[index] = true);
        for index in (0..old.len()).filter(|&index| !kept[index]) {
            self.remove(group, index, Some(index) > last_kept && last_kept.is_some());
        }
        self.append(group, last_kept, &added);
        Ok(())
    }

    fn item_by_item(&mut self, group: &Group, old: &[Keyed], new: &[Keyed]) -> Result<()> {
        for ((item, old), new) in group.items.iter().zip(old).zip(new) {
            if let Some((span, key)) = item.key.zip(new.0.as_ref()).filter(|_| old.0 != new.0) {
                self.patches.push((span.range(), key.to_string()));
            }
            self.value(item.value, new.0.as_ref(), old.1, new.1)?;
        }
        Ok(())
    }

    fn insert_before(&mut self, next: &Item, added: &[&Keyed]) {
        let at = next.start();
        let layout = self.layout(at);
        let gap = self.gap_before(at);
        for (key, value) in added {
            self.patches.push((
                at..at,
                format!("{},{gap}", layout.item(key.as_ref(), value)),
            ));
        }
    }

    /// Adds items after the last that is kept, and leaves a trailing comma only if there was one.
    fn append(&mut self, group: &Group, last_kept: Option<usize>, added: &[&Keyed]) {
        let trailing = group.items.last().is_some_and(|item| item.comma.is_some());
        let previous = last_kept.map(|index| group.items[index]);
        match (
            previous.map(|item| (item.value.end(), item.comma)),
            added.is_empty(),
        ) {
            (Some((end, None)), false) => self.patches.push((end..end, ",".to_owned())),
            (Some((_, Some(comma))), true) if !trailing => {
                self.patches.push((comma..comma + 1, String::new()))
            }
            _ => {}
        }
        if added.is_empty() {
            return;
        }
        let after = previous.map_or(group.inside.start(), |item| item.end());
        let model = previous
            .or(group.items.first().copied())
            .map(|item| item.start());
        let own_lines =
            next_line(self.text, after).filter(|_| model.is_none_or(|at| self.starts_line(at)));
        let deeper = format!("{}{}", self.layout(after).indent, self.style.step);
        let layout = model.map_or(self.style.at(&deeper), |at| self.layout(at));
        let mut text = String::new();
        for (index, (key, value)) in added.iter().enumerate() {
            let item = layout.item(key.as_ref(), value);
            let comma = if trailing || index + 1 < added.len() {
                ","
            } else {
                ""
            };
            text += &match own_lines {
                Some(_) => format!("{}{item}{comma}{}", layout.indent, layout.newline),
                None if index == 0 && previous.is_none() => format!("{item}{comma}"),
                None => format!(
                    "{}{item}{comma}",
                    model.map_or(" ".to_owned(), |at| self.gap_before(at))
                ),
            };
        }
        let at = own_lines.unwrap_or(after);
        self.patches.push((at..at, text));
    }

    /// Removes an item and its comma, and its line if that leaves it blank. Comments beside it stay.
    fn remove(&mut self, group: &Group, index: usize, from_the_end: bool) {
        let item = group.items[index];
        let before = self.text[..item.start()]
            .trim_end_matches([' ', '\t'])
            .len();
        let rest = self.text[item.end()..].trim_start_matches([' ', '\t']);
        let after = self.text.len() - rest.len();
        let line_end = ["\n", "\r\n"].into_iter().find(|end| rest.starts_with(end));
        let range = match (self.starts_line(item.start()), line_end) {
            (true, Some(end)) => before..after + end.len(),
            (false, Some(_)) => before..after,
            (false, None) if from_the_end => before..item.end(),
            _ => item.start()..after,
        };
        self.patches.push((range, String::new()));
    }

    fn starts_line(&self, at: usize) -> bool {
        self.text[..at]
            .trim_end_matches([' ', '\t'])
            .ends_with('\n')
    }

    fn is_blank(&self, span: Span) -> bool {
        self.text[span.range()].trim().is_empty()
    }

    /// What separates items, going by the one that starts at `at`.
    fn gap_before(&self, at: usize) -> String {
        match self.starts_line(at) {
            true => format!("{}{}", self.style.newline, self.layout(at).indent),
            false => " ".to_owned(),
        }
    }

    fn layout(&self, at: usize) -> Layout<'a> {
        self.style
            .at(indent_of(&self.text[line_start(self.text, at)..]))
    }
}

/// Equal, or one number with and without a fraction.
fn means_the_same(old: &Value, new: &Value) -> bool {
    match (old, new) {
        (Value::Int(whole), Value::Float(real)) | (Value::Float(real), Value::Int(whole)) => {
            *whole as f64 == *real
        }
        _ => old == new,
    }
}

/// Whether only the name before the brackets differs.
fn is_renamed(old: &Value, new: &Value) -> bool {
    old.name()
        .zip(new.name())
        .is_some_and(|(old, new)| old != new)
        && std::mem::discriminant(old) == std::mem::discriminant(new)
        && (old.items(), old.fields()) == (new.items(), new.fields())
}

/// Whether each item stays in its place, and some have another name for the same contents, or another
/// string for a key.
fn has_renamed_items(old: &[Keyed], new: &[Keyed]) -> bool {
    let is_new = |item: &Keyed| old.iter().all(|other| other != item);
    let lacks = |items: &[Keyed], item: &Keyed| {
        matches!(item.0, Some(Value::Text(_))) && items.iter().all(|other| other.0 != item.0)
    };
    let has_new_key = |was: &Keyed, now: &Keyed| lacks(new, was) && lacks(old, now);
    let renamed = |(old, new): (&Keyed, &Keyed)| match old.0 == new.0 {
        true => is_renamed(old.1, new.1) && is_new(new),
        false => old.1 == new.1 && is_new(new) || has_new_key(old, new),
    };
    let stays = |(old, new): (&Keyed, &Keyed)| old.0 == new.0 && old.1.name() == new.1.name();
    let pairs = || old.iter().zip(new);
    old.len() == new.len()
        && pairs().any(renamed)
        && pairs().all(|pair| stays(pair) || renamed(pair))
}

/// For each new item, the old one that it is an edit of. The matches are in order.
fn align(old: &[Keyed], new: &[Keyed], bracket: Bracket) -> Vec<Option<usize>> {
    let positional = old.iter().chain(new).all(|(key, _)| key.is_none());
    if positional && bracket == Bracket::Round {
        return (0..new.len())
            .map(|index| (index < old.len()).then_some(index))
            .collect();
    }
    // Setting the equal ends aside keeps a removed item from shifting its values into the rest.
    let head = old
        .iter()
        .zip(new)
        .take_while(|(old, new)| old == new)
        .count();
    let ends = old[head..].iter().rev().zip(new[head..].iter().rev());
    let tail = ends.take_while(|(old, new)| old == new).count();
    let mut next = head;
    let middle = new[head..new.len() - tail].iter().map(|(key, value)| {
        let same = |&index: &usize| {
            old[index].0 == *key && (key.is_some() || old[index].1.name() == value.name())
        };
        let mut open = next..old.len() - tail;
        let equal = open
            .clone()
            .find(|&index| key.is_none() && old[index].1 == *value);
        equal
            .or_else(|| open.find(same))
            .inspect(|index| next = index + 1)
    });
    (0..head)
        .map(Some)
        .chain(middle)
        .chain((old.len() - tail..old.len()).map(Some))
        .collect()
}
