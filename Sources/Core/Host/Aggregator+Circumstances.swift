import FoundationEssentials
import Library

// Running some work under other circumstances than the rest of the process.

extension Aggregator {
    /// Runs `work` as a change that the user made earlier, such as on a phone that had no connection.
    ///
    /// Its marks and votes carry that time, and leave alone what the user has changed since.
    ///
    /// - Parameter time: `nil` for a change that is being made now.
    package func backdating<Value>(to time: Date?, _ work: () async throws -> Value) async rethrows -> Value {
        try await Library.$timeOfChange.withValue(time) { try await work() }
    }

    /// Runs `work` with only what is stored, as if the process were offline.
    package func withoutNetwork<Value>(_ work: () async throws -> Value) async rethrows -> Value {
        try await Sources.$isTaskOffline.withValue(true) { try await work() }
    }
}
