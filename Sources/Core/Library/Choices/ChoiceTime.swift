import FoundationEssentials
import SQLite

extension Library {
    /// When the user made the change that the current task is storing, if that was before it reached this library.
    @TaskLocal package static var timeOfChange: Date?
}

extension Tables {
    /// A stamp that is further ahead than this many milliseconds came from a wrong clock, and overtakes nothing.
    private static var clockTolerance: Int { 60_000 }

    /// The stamp for the choices of this transaction: when the user made them.
    package var choiceStamp: Int { min(timeOfChange ?? now, now).unixMilliseconds }

    /// Whether a choice with this stamp beats the change that is being stored, because the user made it later.
    ///
    /// An equal stamp counts, so a change that is delivered twice is stored once.
    package func isOvertaken(by stamp: Int) -> Bool { overtakingStamps?.contains(stamp) == true }

    /// As ``isOvertaken(by:)``, for the stamp in a column.
    func isOvertaken(byColumn stamp: SQL) -> SQL {
        guard let stamps = overtakingStamps else { return "FALSE" }
        return "\(sql: stamp) BETWEEN \(stamps.lowerBound) AND \(stamps.upperBound)"
    }

    private var overtakingStamps: ClosedRange<Int>? {
        // A change that is made here and now is the latest, whatever other clocks say.
        guard let timeOfChange, timeOfChange < now else { return nil }
        return choiceStamp...(milliseconds + Self.clockTolerance)
    }
}
