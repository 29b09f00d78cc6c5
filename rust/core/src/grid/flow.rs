//! The three states of using a skill, and the calls that each allows.

use thiserror::Error;

use super::Cell;

#[derive(Clone, Debug, PartialEq)]
pub struct Selection<S> {
    pub unit: u64,
    pub skill: S,
    pub hovered: Option<Cell>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Flow<S> {
    #[default]
    Idle,
    Targeting(Selection<S>),
    /// Input is locked. The skill ends once its effects are delivered and it has been told to.
    Executing {
        delivered: bool,
        told_to_end: bool,
    },
}

#[derive(Clone, Copy, Debug, Error, PartialEq)]
pub enum WrongState {
    #[error("a skill is still executing")]
    Executing,
    #[error("no skill is selected")]
    NotTargeting,
    #[error("no skill is executing")]
    NotExecuting,
}

impl<S> Flow<S> {
    pub fn check_unlocked(&self) -> Result<(), WrongState> {
        if matches!(self, Self::Executing { .. }) { Err(WrongState::Executing) } else { Ok(()) }
    }

    pub fn selection(&self) -> Result<&Selection<S>, WrongState> {
        self.check_unlocked()?;
        if let Self::Targeting(selection) = self { Ok(selection) } else { Err(WrongState::NotTargeting) }
    }

    /// Whether the hovered cell changed.
    pub fn hover(&mut self, cell: Option<Cell>) -> bool {
        let Self::Targeting(selection) = self else { return false };
        std::mem::replace(&mut selection.hovered, cell) != cell
    }

    /// Notes that the effects are delivered, or that the skill is told to end. Gives whether it ended.
    pub fn progress(&mut self, now_delivered: bool, now_told: bool) -> Result<bool, WrongState> {
        let Self::Executing { delivered, told_to_end } = self else { return Err(WrongState::NotExecuting) };
        (*delivered, *told_to_end) = (*delivered || now_delivered, *told_to_end || now_told);
        let ended = *delivered && *told_to_end;
        if ended {
            *self = Self::Idle;
        }
        Ok(ended)
    }
}
