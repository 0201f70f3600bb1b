import { describeRunner, sh, type Sample } from './support.js';

const common = {
  source: 'lib/calc.rb',
  broken: { setup: { 'lib/calc.rb': "require 'not_installed'" }, compile: { 'lib/calc.rb': 'def (' } },
} satisfies Partial<Sample>;
const ADD = { 'lib/calc.rb': 'def add(a, b) = a - b\n' };

describeRunner('rspec with bundler', {
  ...common,
  files: {
    ...ADD,
    '.gitignore': 'Gemfile.lock\n',
    Gemfile: "gem 'rspec'\n",
    'spec/sums_spec.rb':
      "require 'calc'\nRSpec.describe 'add' do\n  it('sums two') { expect(add(1, 2)).to eq 3 }\n  xit('later') {}\nend\n",
    'spec/zero_spec.rb': "require 'calc'\nRSpec.describe('zero') { it('keeps (it)') { expect(add(0, 0)).to eq 0 } }\n",
  },
  setUp: (root) => sh(root, 'bundle install --local'),
  command: 'bundle exec rspec',
  failedTest: 'spec/sums_spec.rb > add sums two',
  assertion: 'got: -1',
  passing: ['keeps (it)', 'spec/zero_spec.rb'],
  withoutTests: { 'spec/sums_spec.rb': null, 'spec/zero_spec.rb': null },
});

const HEAD = "require 'minitest/autorun'\nrequire 'calc'\n";
const minitest = {
  ...common,
  files: {
    ...ADD,
    'test/sums_test.rb': `${HEAD}class SumsTest < Minitest::Test\n  def test_two = assert_equal(3, add(1, 2))\n  def test_later = skip\nend\n`,
    'test/zero_test.rb': `${HEAD}class ZeroTest < Minitest::Test\n  def test_keeps = assert_equal(0, add(0, 0))\nend\n`,
  },
  failedTest: 'SumsTest#test_two',
  assertion: 'Actual: -1',
  withoutTests: { 'test/sums_test.rb': null, 'test/zero_test.rb': null },
};

describeRunner('minitest', { ...minitest, command: /^ruby /, passing: ['test_keeps'] });

describeRunner('minitest through rake', {
  ...minitest,
  files: {
    ...minitest.files,
    Rakefile: "require 'rake/testtask'\nRake::TestTask.new { |t| t.pattern = 'test/**/*_test.rb' }\n",
  },
  command: 'rake test',
  passing: ['test_keeps', 'test/zero_test.rb'],
});
