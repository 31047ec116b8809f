//! The news that waits for one follower. Newer news of a thing takes the place of older, so a slow
//! link gets fewer updates and not later ones.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use leash_world::peers::NetId;

use super::News;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Subject {
    Style(u32),
    Rope(NetId),
    Progress(NetId),
    Bends(NetId),
    Grips(NetId),
}

/// One piece of news, encoded once for all followers.
#[derive(Clone, Debug)]
pub struct Letter {
    subject: Option<Subject>,
    /// It tells of a cut in this rope, so no later news of that may take the place of earlier.
    divides: Option<NetId>,
    pub(super) bytes: Rc<[u8]>,
}

impl From<&News> for Letter {
    fn from(news: &News) -> Self {
        let subject = match *news {
            News::Style(number, Some(_)) => Some(Subject::Style(number)),
            News::Rope { id, .. } => Some(Subject::Rope(id)),
            News::Progress(id, _) => Some(Subject::Progress(id)),
            News::Bends(id, _) => Some(Subject::Bends(id)),
            News::Grips(id, _) => Some(Subject::Grips(id)),
            _ => None,
        };
        let divides = if let News::Cut { id, .. } = *news { Some(id) } else { None };
        // The encoding ends in the only zero that it has.
        Self {
            subject,
            divides,
            bytes: postcard::to_stdvec_cobs(news).expect("every list knows its length").into(),
        }
    }
}

/// Styles go first, since a rope's newer record may name one that its older did not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Lane {
    Styles,
    Rest,
}

#[derive(Debug, Default)]
pub(super) struct Backlog {
    letters: BTreeMap<(Lane, u64), Letter>,
    places: HashMap<Subject, (Lane, u64)>,
    serial: u64,
}

impl Backlog {
    pub fn len(&self) -> usize {
        self.letters.len()
    }

    pub fn push(&mut self, letter: &Letter) {
        if let Some(Subject::Rope(id)) = letter.subject {
            // A record has these too, and newer.
            for outdated in [Subject::Progress(id), Subject::Bends(id), Subject::Grips(id)] {
                self.places.remove(&outdated).and_then(|place| self.letters.remove(&place));
            }
        }
        if let Some(id) = letter.divides {
            for subject in [Subject::Rope(id), Subject::Progress(id), Subject::Bends(id), Subject::Grips(id)]
            {
                self.places.remove(&subject);
            }
        }
        self.serial += 1;
        let lane = if matches!(letter.subject, Some(Subject::Style(_))) { Lane::Styles } else { Lane::Rest };
        let last = (lane, self.serial);
        let place = letter.subject.map_or(last, |subject| *self.places.entry(subject).or_insert(last));
        self.letters.insert(place, letter.clone());
    }

    pub fn pop(&mut self) -> Option<Letter> {
        let (place, letter) = self.letters.pop_first()?;
        let subject = letter.subject.filter(|subject| self.places.get(subject) == Some(&place));
        subject.and_then(|subject| self.places.remove(&subject));
        Some(letter)
    }
}
