import AggKit

/// What is to be done with an address.
package enum AddressUse: Sendable {
    /// It is stored, or handed to a browser or another site.
    case passingOn
    /// It is requested without a session, as an article, a feed or a picture is.
    case fetching
    /// It stands for one item, whose text or thread is wanted.
    case item
}

/// A built-in source whose site has addresses that nothing else in `agg` may use, such as the link that votes.
package protocol AddressScreeningSource: FeedSource {
    /// Throws, with a next step, if the address is on the source's site and is not fit for `use`.
    func screen(_ address: WebAddress, for use: AddressUse) throws
}
