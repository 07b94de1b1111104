"""A value that is named as a secret is hidden, and code that only mentions one is kept. All are made up."""

import pytest

from dd_hooks.history.hiding import HIDDEN, Hider

NAMED = [
    ("STRIPE_SECRET_KEY={}", "wJa/lrX9Utn/FEMI7K"),
    ('"client_secret": "{}",', "Xk7$mQ2%vB9w"),
    ('{{\\"password\\": \\"{}\\"}}', "MossyGranite"),
    ("  password: {}", "plum-otter-lantern"),
    ("  password: {}  # the main one", "MossyGranite"),
    ("    12\tpassword = {}", "swordfish"),
    ("api_key: {}", "qLmxVbTzRkwPnd"),
    ("mysql --password {} shop", "MossyGranite"),
    ("deploy --api-key={} && make", "plum-otter"),
    ("DB_PASS={}", "q7Lm2xVb9TzR4k"),
    ("DB_PASSWORD={}", "a&b(c;D!e"),
    ("SMTP_PASS={}; make mail", "lantern"),
    ("SECRET_KEY_BASE={}", "9f3c1ab07d5e4c28b6a1f0d3"),
    ("export GITHUB_TOKEN_FOR_CI={}", "plumotter"),
    ("(PGPASSWORD={} psql)", "supersecret"),
    ("GPG_PASSPHRASE='{}' make sign", "plum otter lantern"),
    ("bash -c 'DB_PASS={}'", "lantern"),
    ("MAILGUN_KEY={}", "plum-otter"),
    ("config/db.yml:3:  password: {}", "MossyPassage"),
    ("password: {}", "Tr0ub4dor&3x"),
    ('curl -H "X-Api-Key: {}" shop.test', "plumotter"),
    ("<password>{}</password>", "MossyGranite"),
    ("ENV REDIS_PW {}", "MossyGranite"),
    ("//shop.test/:_authToken={}", "plumotter"),
    ("ADMIN_PASSWORD={}", "483920"),
    ("Server=db;Password={};Pooling=true", "MossyGranite"),
    ('curl "https://shop.test/?token={}&page=2"', "MossyGranite"),
    ('const dbPassword: string = "{}";', "MossyGranite"),
    ("'password' => '{}',", "MossyGranite"),
    ('env["JWT_SECRET"] = "{}"', "MossyGranite"),
    ("spring.datasource.password={}", "MossyGranite"),
    ("İ Authorization: Bearer {}", "qLmxVbTzRkwPndAbc"),
    ("the api key is {} now", "z8Kp3wNc5HyD2j"),
]
CODE = """password = request.form.get(name)
token: ${{ secrets.DEPLOY }}
tests_passed=128
--- PASS: TestLogin2 (0.01s)
max_tokens=128000
  password: string;
    password: SecretStr
    token: Optional[str] = None
connect(user=user, password=password)
self.password = entered
token = current
if password == "something":
SECRET_KEY = os.environ["SECRET_KEY"]
API_KEY=$API_KEY make deploy
TOKEN="$(cat token.txt)" && make
TOKEN=$(gh auth token)
PASSWORD_FILE=/run/secrets/db
TOKEN_URL=https://shop.test/token
PWD=/Users/somebody/shop
docker login --password-stdin registry
Give the --password option.
  id-token: write
secretName: shop-certificate
"password": "Enter your password"
input("Password: ") + read("name")
grep -n "password:" config.yml "other"
API_KEY=<your key>
METADATA_KEY = "shop-metadata"
first_pass = results
sort_key: created"""


@pytest.mark.parametrize(("line", "value"), NAMED)
def test_only_the_value_is_hidden(line, value):
    assert Hider()(line.format(value)) == line.format(HIDDEN)
    assert Hider()(line.format(HIDDEN)) == line.format(HIDDEN)


@pytest.mark.parametrize("line", CODE.split("\n"))
def test_a_mention_is_kept(line):
    assert Hider()(line) == line
