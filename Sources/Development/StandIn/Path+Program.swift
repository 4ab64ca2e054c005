import AggKit
import Platform
import Subprocess

extension Path {
    /// Writes a script that this process is about to run.
    ///
    /// A child that another test is starting briefly inherits every open file, and a file that is open for writing
    /// cannot be run. So another process writes this one.
    package func install(script: String) async throws {
        let outcome = try await Program(["install", "-D", "/dev/stdin", description])
            .run(input: Array(script.utf8), timeout: 900)
        guard outcome.ending.isSuccess else { throw AggError(.failed, "Installing \(self) \(outcome.ending).") }
    }
}
