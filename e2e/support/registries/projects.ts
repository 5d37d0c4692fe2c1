// For each package manager, a project whose test passes only with `tinydep` from the test registry.
import { GO_SUM, pom } from './packages.ts';

const node = {
  'package.json': JSON.stringify({
    name: 'project',
    scripts: { test: 'node answer.test.js' },
    dependencies: { tinydep: '1.0.0' },
  }),
  'answer.test.js': "require('assert').equal(require('tinydep').answer(), 42);\n",
};

const python = {
  'requirements.txt': 'tinydep==1.0.0\n',
  'pyproject.toml':
    '[project]\nname = "project"\nversion = "1"\nrequires-python = ">=3.8"\ndependencies = ["tinydep==1.0.0"]\n',
  'test_answer.py': `import unittest, tinydep

class Answer(unittest.TestCase):
    def test_answer(self):
        self.assertEqual(tinydep.answer(), 42)
`,
};

const JAVA_ANSWER = 'java.util.ResourceBundle.getBundle("tinydep").getString("answer")';
const coordinates = (group: string, name: string, version: string) =>
  `<groupId>${group}</groupId><artifactId>${name}</artifactId><version>${version}</version>`;
const plugin = (name: string, version: string) =>
  `<plugin>${coordinates('org.apache.maven.plugins', `maven-${name}-plugin`, version)}</plugin>`;

/** `download` only fetches the library. `test` fetches it and runs the project's tests. */
export const PROJECTS = {
  npm: {
    files: node,
    download: 'npm install --no-audit --no-update-notifier',
    test: 'npm install --no-audit --no-update-notifier && npm test',
  },
  pnpm: { files: node, download: 'pnpm install', test: 'pnpm install && pnpm test' },
  pip: {
    files: python,
    download:
      'python3 -m pip install --disable-pip-version-check --target libs -r requirements.txt',
    test: 'python3 -m venv .venv && .venv/bin/pip install --disable-pip-version-check -r requirements.txt && .venv/bin/python -m unittest',
  },
  uv: { files: python, download: 'uv sync', test: 'uv run python -m unittest' },
  cargo: {
    files: {
      'Cargo.toml':
        '[package]\nname = "project"\nversion = "1.0.0"\nedition = "2021"\n\n[lib]\ndoctest = false\n\n[dependencies]\ntinydep = "1"\n',
      'src/lib.rs': '#[test]\nfn answer() { assert_eq!(tinydep::answer(), 42); }\n',
    },
    download: 'cargo fetch',
    test: 'cargo test',
  },
  go: {
    files: {
      'go.mod': 'module project\n\ngo 1.19\n\nrequire example.test/tinydep v1.0.0\n',
      'go.sum': GO_SUM,
      'answer_test.go': `package project

import (
	"testing"

	"example.test/tinydep"
)

func TestAnswer(t *testing.T) {
	if tinydep.Answer() != 42 {
		t.Fail()
	}
}
`,
    },
    download: 'go mod download',
    test: 'go test ./...',
  },
  /** Its `test` needs a registry that was started with `mavenPlugins`. */
  maven: {
    files: {
      'pom.xml': pom(
        'project',
        `<parent>${coordinates('test.example', 'parent', '1.0.0')}<relativePath/></parent>
  <properties>
    <maven.compiler.source>11</maven.compiler.source><maven.compiler.target>11</maven.compiler.target>
  </properties>
  <dependencies>
    <dependency>${coordinates('test.example', 'tinydep', '1.0.0')}</dependency>
    <dependency>${coordinates('junit', 'junit', '4.13.2')}<scope>test</scope></dependency>
  </dependencies>
  <build><plugins>
    ${plugin('resources', '3.3.1')}
    ${plugin('compiler', '3.13.0')}
    ${plugin('surefire', '3.2.5')}
  </plugins></build>`,
      ),
      'src/test/java/AnswerTest.java': `public class AnswerTest {
  @org.junit.Test public void answer() { org.junit.Assert.assertEquals("42", ${JAVA_ANSWER}); }
}
`,
    },
    download: 'mvn --batch-mode --quiet validate',
    test: 'mvn --batch-mode --no-transfer-progress test',
  },
  gradle: {
    files: {
      'settings.gradle': "rootProject.name = 'project'\n",
      'gradle.properties': 'org.gradle.jvmargs=-XX:TieredStopAtLevel=1 -XX:+UseSerialGC\n',
      'build.gradle': `plugins { id 'java' }
repositories { mavenCentral() }
dependencies { implementation 'test.example:tinydep:1.0.0' }
tasks.register('answer', JavaExec) {
  classpath = sourceSets.main.runtimeClasspath
  mainClass = 'Answer'
}
`,
      'src/main/java/Answer.java': `public class Answer {
  public static void main(String[] words) { System.exit(${JAVA_ANSWER}.equals("42") ? 0 : 1); }
}
`,
    },
    download: 'gradle --quiet compileJava',
    test: 'gradle --quiet answer',
  },
};
