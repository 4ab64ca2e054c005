import AggKit

/// A source that can show that a change would work, without making it.
package protocol RehearsingSource: FeedSource {
    /// Throws if what a vote, a favourite or a reply on the item needs cannot be found.
    ///
    /// - Returns: A few words on what was found.
    func rehearse(_ capability: Capability, on id: String, in context: SourceContext) async throws -> String
}
