//! The limit on a player's winch, which the authority and the player's own peer both apply.

use leash_format::net::Goal;
use leash_world::Rope;

use super::SyncRules;
use crate::engine::node_ref::alive;
use crate::nodes::tools::tool_of;

/// A player's winch command within the rules. It pays out no farther than the tool reaches.
pub(super) fn limit_reel(rope: &Rope, goal: Option<Goal>, rules: SyncRules) -> Option<Goal> {
    let tool = tool_of(alive(rope.holder?.tool)?)?;
    goal?.limited(tool.max_range().max(rope.state.settings.max_length), rules.reel_speed)
}
