/// Told how many of how many things are done.
package typealias Progress = @Sendable (_ done: Int, _ total: Int) -> Void
