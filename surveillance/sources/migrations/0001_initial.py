import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Import',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('file_name', models.CharField(max_length=255)),
                ('options', models.JSONField(default=dict, help_text="The user's answers about the file.")),
                ('status', models.CharField(choices=[('uploaded', 'Waiting to be checked'), ('checking', 'Checking'), ('previewed', 'Ready to import'), ('queued', 'Waiting to be imported'), ('publishing', 'Importing'), ('published', 'Imported'), ('undone', 'Undone'), ('refused', 'Refused'), ('failed', 'Failed'), ('discarded', 'Discarded')], default='uploaded', max_length=12)),
                ('dataset_name', models.CharField(blank=True, max_length=30)),
                ('companion_names', models.JSONField(default=list, help_text="The file's other data sets.")),
                ('report', models.JSONField(default=dict, help_text='Counts, problems, notes and first rows.')),
                ('error', models.TextField(blank=True)),
                ('question', models.JSONField(default=dict, help_text='What would settle an ambiguous file.')),
                ('layout', models.JSONField(default=dict, help_text="A table's columns, while it waits.")),
                ('progress', models.FloatField(default=0)),
                ('step', models.CharField(blank=True, max_length=100)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('heartbeat_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('published_at', models.DateTimeField(null=True)),
                ('purged', models.BooleanField(default=False, help_text='Its abandoned rows are deleted.')),
                ('is_retry', models.BooleanField(default=False, help_text='It stands in for an interrupted one.')),
                ('committed_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'ordering': ['-id'],
            },
        ),
        migrations.CreateModel(
            name='ColumnMapping',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('fingerprint', models.CharField(max_length=64)),
                ('headings', models.JSONField()),
                ('options', models.JSONField()),
                ('batch', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='sources.import')),
            ],
        ),
        migrations.CreateModel(
            name='Boundary',
            fields=[
                ('retired', models.BooleanField(default=False, help_text='Its import was undone, but staff work refers to it.')),
                ('boundary_id', models.TextField(help_text='Its set and its name.', primary_key=True, serialize=False)),
                ('set_name', models.CharField(db_index=True, max_length=200)),
                ('name', models.CharField(max_length=200)),
                ('sketch', models.TextField(help_text="The geometry with few enough points for a page's map.")),
                ('geometry', models.TextField(help_text='Well-known text, in degrees of longitude and latitude.')),
                ('batch', models.ForeignKey(help_text='The import that added it; none if staff did.', null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='sources.import')),
            ],
            options={
                'verbose_name_plural': 'boundaries',
            },
        ),
        migrations.CreateModel(
            name='Overwritten',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('dataset', models.CharField(max_length=30)),
                ('rows', models.BinaryField(help_text='Parquet')),
                ('batch', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='sources.import')),
            ],
        ),
        migrations.CreateModel(
            name='Place',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(choices=[('nation', 'Nation'), ('region', 'Region'), ('state', 'State'), ('area', 'Other area'), ('city', 'City')], max_length=10)),
                ('key', models.CharField(help_text='The same for every spelling.', max_length=200)),
                ('code', models.CharField(help_text='Its label in files.', max_length=200)),
                ('name', models.CharField(max_length=200)),
                ('latitude', models.FloatField(blank=True, help_text='From the first file to say.', null=True)),
                ('longitude', models.FloatField(blank=True, null=True)),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('kind', 'key'), name='one_place')],
            },
        ),
        migrations.CreateModel(
            name='Series',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.TextField(help_text='An indicator, query, pollutant or weather measure.')),
                ('site', models.TextField(blank=True, help_text='A monitor within the place.')),
                ('resolution', models.PositiveSmallIntegerField(choices=[(1, 'Daily'), (7, 'Weekly')])),
                ('place', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='series', to='sources.place')),
            ],
        ),
        migrations.CreateModel(
            name='Release',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('issued', models.DateField(help_text='When its publisher issued it, if we know.', null=True)),
                ('known_on', models.DateField(help_text='Empty for undated history, which is known after the usual lag.', null=True)),
                ('first_day', models.DateField()),
                ('last_day', models.DateField()),
                ('values', models.BinaryField(help_text='Compressed float64, one per step, NaN for none.')),
                ('relative', models.BooleanField(default=False, help_text="It came on a scale of its download's own, and was stitched on.")),
                ('batch', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to='sources.import')),
                ('series', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='releases', to='sources.series')),
            ],
        ),
        migrations.CreateModel(
            name='Source',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('dataset', models.CharField(max_length=30)),
                ('name', models.CharField(max_length=100)),
            ],
            options={
                'ordering': ['id'],
                'constraints': [models.UniqueConstraint(fields=('dataset', 'name'), name='one_source')],
            },
        ),
        migrations.AddField(
            model_name='series',
            name='source',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='series', to='sources.source'),
        ),
        migrations.CreateModel(
            name='UploadPart',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('content', models.BinaryField()),
                ('batch', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='parts', to='sources.import')),
            ],
        ),
        migrations.AddConstraint(
            model_name='import',
            constraint=models.UniqueConstraint(condition=models.Q(('status', 'publishing')), fields=('status',), name='one_import_at_a_time'),
        ),
        migrations.AddIndex(
            model_name='release',
            index=models.Index(fields=['series', 'last_day', 'batch', 'first_day'], name='release_ends'),
        ),
        migrations.AddIndex(
            model_name='release',
            index=models.Index(condition=models.Q(('relative', True)), fields=['series'], name='downloaded'),
        ),
        migrations.AddConstraint(
            model_name='series',
            constraint=models.UniqueConstraint(fields=('source', 'place', 'name', 'site', 'resolution'), name='one_series'),
        ),
    ]
