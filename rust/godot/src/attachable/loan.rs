//! The note that a rope has switched a body's `sync_to_physics` off. An attachable carries it, so
//! that a copy of the body, or a scene saved meanwhile, switches the setting on again.

use godot::classes::AnimatableBody3D;
use godot::prelude::*;

use super::LeashAttachable;
use crate::hub;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Loan {
    #[default]
    None,
    /// `had_owner` is false when it was given an owner only so that it is saved with the body.
    Held { body: InstanceId, had_owner: bool },
    /// It came from a scene that was saved during a loan.
    Inherited,
}

impl LeashAttachable {
    pub fn hold_loan(this: &Gd<Self>, body: InstanceId) {
        let (mut this, has_owner) = (this.clone(), this.get_owner().is_some());
        let had_owner = match this.bind().loan {
            Loan::Held { had_owner, .. } => had_owner,
            _ => has_owner,
        };
        // It may have been carried here from another body.
        this.bind_mut().repay_held_loan();
        this.bind_mut().loan = Loan::Held { body, had_owner };
        hub::set_loan_holder(body, Some(this.instance_id()));
        Self::be_saved_with_loan(&this);
    }

    /// Tears up the note on a body. Returns whether there was one.
    pub fn end_loan(body: InstanceId) -> bool {
        let holder = hub::set_loan_holder(body, None);
        let Some(mut this) = holder.and_then(|id| Gd::<Self>::try_from_instance_id(id).ok()) else {
            return false;
        };
        let loan = std::mem::take(&mut this.bind_mut().loan);
        if matches!(loan, Loan::Held { had_owner: false, .. }) {
            this.set_owner(Gd::null_arg());
        }
        true
    }

    pub(super) fn be_saved_with_loan(this: &Gd<Self>) {
        let unowned = matches!(this.bind().loan, Loan::Held { .. }) && this.get_owner().is_none();
        if let Some(body) = this.get_parent().filter(|_| unowned) {
            this.clone().set_owner(&body.get_owner().unwrap_or(body));
        }
    }

    pub(super) fn repay_held_loan(&mut self) {
        let Loan::Held { body, .. } = self.loan else { return };
        self.loan = Loan::None;
        hub::set_loan_holder(body, None);
        if let Ok(mut body) = Gd::<AnimatableBody3D>::try_from_instance_id(body) {
            body.set_sync_to_physics(true);
        }
    }

    pub(super) fn inherit_loan(&mut self, inherited: bool) {
        if inherited && self.loan == Loan::None {
            self.loan = Loan::Inherited;
            self.repay_inherited_loan();
        }
    }

    pub(super) fn repay_inherited_loan(&mut self) {
        let body = self.object().and_then(|object| object.try_cast::<AnimatableBody3D>().ok());
        if let (Loan::Inherited, Some(mut body)) = (self.loan, body) {
            self.loan = Loan::None;
            body.set_sync_to_physics(true);
        }
    }
}
