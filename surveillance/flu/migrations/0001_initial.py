import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('modeling', '0001_initial'),
        ('sources', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='Nowcast',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('current', models.BooleanField(default=True)),
                ('replayed', models.BooleanField(default=False, help_text='Not issued at the time: what the live model says in a backtest of that date.')),
                ('indicator', models.TextField(blank=True, help_text='Empty for ILI.')),
                ('week_ending', models.DateField(db_index=True)),
                ('model', models.CharField(max_length=20)),
                ('estimate', models.FloatField()),
                ('lower_50', models.FloatField()),
                ('upper_50', models.FloatField()),
                ('lower_95', models.FloatField()),
                ('upper_95', models.FloatField()),
                ('searches_used', models.BooleanField()),
                ('searches_unusual', models.BooleanField(help_text='Outside what the model has seen.')),
                ('drivers', models.JSONField(default=list, help_text='The queries that moved it, and how far.')),
                ('last_week', models.FloatField(help_text='What the baseline said.', null=True)),
                ('without_searches', models.FloatField(help_text='What the same model said without.', null=True)),
                ('place', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to='sources.place')),
                ('run', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to='modeling.run')),
            ],
            options={
                'abstract': False,
            },
        ),
    ]
