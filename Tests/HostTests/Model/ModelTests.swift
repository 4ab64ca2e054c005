import Platform
import StandIn
import Support
import Testing

/// Runs random steps against the services and against a model of the docs, and compares what a user would see.
struct ModelTests {
    private static let stepCount = 120
    /// Hundreds of homes at once would use up the descriptors.
    private static let runs = Gate(width: 4)

    /// `AGG_MODEL_SEEDS=100-400` runs other seeds, and `AGG_MODEL_SEEDS=7` just one.
    private static var seeds: ClosedRange<Int> {
        let bounds = (Environment["AGG_MODEL_SEEDS"] ?? "").split(separator: "-").compactMap { Int($0) }
        guard let first = bounds.min(), let last = bounds.max() else { return 1...14 }
        return first...last
    }

    @Test(arguments: seeds)
    func theServicesAgreeWithTheModel(seed: Int) async throws {
        try await Self.runs.pass { try await Self.run(seed: seed) }
    }

    private static func run(seed: Int) async throws {
        var generator = StepGenerator(seed: seed)
        var model = ModelWorld()
        let real = try RealWorld()
        var steps: [Step] = []
        for _ in 0..<Self.stepCount {
            let step = generator.next(in: model)
            steps.append(step)
            let differences = await Self.differences(after: step, model: &model, real: real)
            guard differences.isEmpty else {
                let history = steps.enumerated().map { "\($0.offset + 1). \($0.element)" }
                let lines = ["Seed \(seed) differs after step \(steps.count)."] + differences + history
                Issue.record(Comment(rawValue: lines.joined(separator: "\n")))
                return
            }
        }
    }

    private static func differences(after step: Step, model: inout ModelWorld, real: RealWorld) async -> [String] {
        let expectedReply = model.take(step)
        do {
            let reply = try await real.take(step, toward: model)
            guard reply == expectedReply else { return ["The reply is \(reply), not \(expectedReply)."] }
            let expected = Sight(of: model.homes[step.device])
            let seen = try await Sight(of: real.onlooker(of: step))
            return seen.differences(from: expected)
        } catch {
            return ["It threw \(error)"]
        }
    }
}
