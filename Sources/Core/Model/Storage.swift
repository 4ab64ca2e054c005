/// Whose a table or a file is, which decides what may become of it.
package enum Storage: Sendable {
    /// The user's. It is in a backup and survives a repair.
    case backedUp
    /// The user's, and it survives a repair. A backup leaves it out, as it is secret or means nothing elsewhere.
    case deviceOnly
    /// It can be dropped and made again.
    case cache
}
