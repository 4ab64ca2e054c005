import AggKit

/// A source that can show that a change would work, without making it.
package protocol DryRunSource: FeedSource {
    /// Throws if what a change, such as a vote on the item, needs cannot be found.
    ///
    /// - Returns: A few words on what was found, or `nil` if the site does not offer the change to this user just now.
    func dryRun(_ capability: Capability, on id: String, in context: SourceContext) async throws -> String?
}
