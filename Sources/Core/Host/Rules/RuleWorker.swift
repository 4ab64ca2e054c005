import Platform
import Subprocess

/// The process that does what rules have left due, so that whoever refreshed need not wait for it.
package enum RuleWorker {
    /// The kernel's link still leads to this program after an upgrade has replaced its file.
    package static let thisProgram = Path("/proc/self/exe")

    private static let marker = "AGG_DETACHED"

    /// A worker has nobody to tell of failures, and so leaves them for the next process that has.
    package static var isThisProcess: Bool { Environment[marker] != nil }

    package static func program(agg: Path) -> Program {
        Program([agg.description, "rule", "--finish"], environment: [marker: "1"])
    }
}
